"""The two shapes of the output: a record per review, and a flat row per aspect."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .rows import Row, as_text, unused_name

# "aspects", and where they apply "not_mentioned" or "error".
Result = dict[str, Any]

NOT_MENTIONED = "not mentioned"
RECORD_KEYS = ("text", "aspects", "not_mentioned", "error")

# The columns that a flat row adds to the input's, with their Arrow types.
FLAT_COLUMNS = {
    "row": "int64",
    "aspect": "string",
    "topic": "string",
    "polarity": "string",
    "score": "float64",
    "start": "int64",
    "end": "int64",
    "opinions": "string",
    "error": "string",
}
FLAT_PREFIX = "absa_"
OPINION_SEPARATOR = "; "


def as_records(
    analysed: Iterable[tuple[Row, Result]], columns: Sequence[str], text_column: str
) -> Iterator[Row]:
    """The text is under "text". Another column that has one of our names gains "input_"."""
    names = {
        name: unused_name(name, [*columns, *RECORD_KEYS], "input_")
        for name in columns
        if name in RECORD_KEYS
    }
    names[text_column] = "text"
    for row, result in analysed:
        record = {names.get(name, name): value for name, value in row.items()}
        yield record | {"text": as_text(row.get(text_column))} | result


def flat_names(columns: Sequence[str]) -> dict[str, str]:
    """The input's columns keep their names, so one of ours that would clash gains "absa_"."""
    return {name: unused_name(name, columns, FLAT_PREFIX) for name in FLAT_COLUMNS}


def as_flat_rows(analysed: Iterable[tuple[Row, Result]], columns: Sequence[str]) -> Iterator[Row]:
    names = flat_names(columns)
    for number, (row, result) in enumerate(analysed, start=1):
        entries = [
            aspect
            | {
                "aspect": aspect["text"],
                "opinions": OPINION_SEPARATOR.join(o["text"] for o in aspect["opinions"]),
            }
            for aspect in result["aspects"]
        ]
        entries += [
            {"topic": topic, "polarity": NOT_MENTIONED} for topic in result.get("not_mentioned", ())
        ]
        for entry in entries or [{"error": result.get("error")}]:
            entry["row"] = number
            yield row | {shown: entry.get(name) for name, shown in names.items()}
