"""Reading saved results back, for a report."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from ..corpus.review import CharRange
from ..errors import AbsaError
from .results import (
    FLAT_COLUMNS,
    FLAT_PREFIX,
    NOT_MENTIONED,
    OPINION_SEPARATOR,
    RECORD_KEYS,
    Result,
    as_records,
)
from .rows import Row, Rows, as_text, unused_name
from .terms import lemma, plain


def as_nested(rows: Rows) -> Rows:
    """The output of an analysis as a record per review, whichever shape it was saved in."""
    found = {name: _latest(name, rows.columns) for name in FLAT_COLUMNS}
    if not all(column in rows.columns for column in found.values()):
        if not {"text", "aspects"} <= set(rows.columns):
            raise AbsaError(
                f"{rows.name} has no results in it. Make them first: "
                "spacy-absa analyze REVIEWS -o results.jsonl"
            )
        return rows
    inputs = [name for name in rows.columns if name not in found.values()]
    text = _quoted_column(rows, inputs, found)

    def read() -> Iterator[Row]:
        return as_records(_regroup(rows, inputs, found, text), inputs, text)

    columns = [*(name for name in inputs if name not in (text, *RECORD_KEYS)), *RECORD_KEYS]
    return Rows(rows.name, columns, read)


def _latest(name: str, columns: Sequence[str]) -> str:
    ours = unused_name(name, columns, FLAT_PREFIX).removeprefix(FLAT_PREFIX)
    return next((column for column in columns if column.casefold() == ours), ours)


def _quoted_column(rows: Rows, inputs: Sequence[str], names: Mapping[str, str]) -> str:
    """The column that the first aspects were taken from."""
    candidates: list[str] = []
    has_aspects = False
    for row in rows:
        if as_text(row[names["aspect"]]):
            has_aspects = True
            # A row that fits no column is passed over here, and named when it is read.
            fitting = [name for name in candidates or inputs if _aspect(row, names, name)]
            candidates = fitting or candidates
            if len(candidates) == 1:
                break
    if not inputs or (has_aspects and not candidates):
        raise AbsaError(
            f"No column of {rows.name} has the aspects at their start and end: the reviews were "
            "changed or removed. Analyze them again."
        )
    return (candidates or inputs)[0]


def _regroup(
    rows: Rows, inputs: Sequence[str], names: Mapping[str, str], text: str
) -> Iterator[tuple[Row, Result]]:
    seen = set()
    # Results that were joined from two runs repeat their row numbers.
    for (number, review), group in groupby(rows, key=itemgetter(names["row"], text)):
        if (number, hash(as_text(review))) in seen:
            raise AbsaError(f"Sort {rows.name} by its column {names['row']!r} again.")
        seen.add((number, hash(as_text(review))))
        own = list(group)
        aspects = [_aspect(row, names, text) for row in own if as_text(row[names["aspect"]])]
        if None in aspects:
            raise AbsaError(
                f"{rows.name}, row {number}: an aspect is not in the text at its start and end, or "
                "its score is no number. Spell it as the text does and empty those three cells or, "
                "if the text was changed, analyze it again."
            )
        result: Result = {"aspects": aspects, "error": as_text(own[0][names["error"]])}
        absent = [row for row in own if as_text(row[names["polarity"]]) == NOT_MENTIONED]
        if absent or any(_has_own_topic(row, names) for row in own):
            result["not_mentioned"] = [row[names["topic"]] for row in absent]
        yield {name: own[0][name] for name in inputs}, result


def _has_own_topic(row: Row, names: Mapping[str, str]) -> bool:
    words, topic = (as_text(row[names[name]]).removeprefix("'") for name in ("aspect", "topic"))
    return bool(words and topic) and topic != plain(words) and topic != lemma(words)


def _aspect(row: Row, names: Mapping[str, str], text_column: str) -> dict[str, Any] | None:
    """None unless the column has the aspect's words, at its offsets if it has any."""
    text, words = as_text(row[text_column]), as_text(row[names["aspect"]]).removeprefix("'")
    try:
        start, end, score = (_number(row[names[name]]) for name in ("start", "end", "score"))
        start, end = _place(text, words, start, end)
    except (ValueError, OverflowError):
        return None
    opinions = as_text(row[names["opinions"]]).split(OPINION_SEPARATOR)
    return {
        "start": start,
        "end": end,
        "topic": as_text(row[names["topic"]]),
        "polarity": as_text(row[names["polarity"]]),
        "score": 1.0 if score is None else score,
        "opinions": [span for word in opinions if word and (span := _nearest(text, word, start))],
    }


def _number(cell: Any) -> float | None:
    typed = as_text(cell).strip().replace(",", ".")
    return float(typed) if typed else None


def _place(text: str, words: str, start: float | None, end: float | None) -> CharRange:
    if start is None or end is None:
        # An aspect that was typed into the table.
        places = re.finditer(rf"(?<!\w){re.escape(words.strip())}(?!\w)", text, re.IGNORECASE)
        fitting = [place.span() for place in places]
    else:
        # In a CSV file, an apostrophe stands before a text that could pass for a formula.
        shifts = (0, 1) if text.startswith("'") else (0,)
        spans = [(int(start) + n, int(end) + n) for n in shifts]
        fitting = [span for span in spans if text[slice(*span)].removeprefix("'") == words]
    if not fitting:
        raise ValueError(words)
    return fitting[0]


def _nearest(text: str, words: str, position: int) -> dict[str, int] | None:
    starts = {text.rfind(words, 0, position + len(words)), text.find(words, position)} - {-1}
    start = min(starts, key=lambda start: abs(start - position), default=None)
    return None if start is None else {"start": start, "end": start + len(words)}
