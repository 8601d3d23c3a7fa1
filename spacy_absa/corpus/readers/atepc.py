"""PyABSA's .atepc: `word IOB polarity` lines, and one copy of the sentence per aspect."""

import re
from collections.abc import Iterator
from itertools import groupby

from ..review import Aspect, CharRange, Review
from .source import BadRecord, Source
from .spans import checked_text, label, make_review
from .words import join_words, name_labels

_LINE = re.compile(r"\s*(\S+)\s+(O|[BI]-\w+)\s+(\S+)\s*", re.IGNORECASE)
_PADDING = ("-100", "-999")


def recognises(source: Source) -> bool:
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in source.opening) > len(source.opening)


def read(source: Source) -> list[Review]:
    """Every copy tags all the aspects, but gives the polarity of only one."""
    by_text: dict[str, dict[CharRange, set[str | None]]] = {}
    for block in _blocks(source):
        bad = [(number, line) for number, line in block if not _LINE.fullmatch(line)]
        with source.record((bad or block)[0][0]):
            if bad:
                raise BadRecord("expected a word, then O, B-ASP or I-ASP, then a label or -100.")
            fields = [line.split() for _, line in block]
            text, places = join_words([word for word, _, _ in fields])
            known = by_text.setdefault(checked_text(text), {})
            for span, polarity in _marks(fields, places):
                known.setdefault(span, set()).add(polarity)
    return name_labels([_review(text, marks) for text, marks in by_text.items()])


def _blocks(source: Source) -> Iterator[list[tuple[int, str]]]:
    """Runs of lines with consecutive numbers."""
    for _, run in groupby(enumerate(source.lines), key=lambda entry: entry[1][0] - entry[0]):
        yield [line for _, line in run]


def _marks(fields: list[list[str]], places: list[CharRange]) -> list[tuple[CharRange, str | None]]:
    # The oldest files pad with -1, which in others is a label.
    padding = {*_PADDING, *(value for _, tag, value in fields if tag.upper() == "O")}
    marks: list[tuple[CharRange, str | None]] = []
    previous = "O"
    for (_, tag, value), (start, end) in zip(fields, places, strict=True):
        position = tag[0].upper()
        if position == "I" and previous != "O":
            marks[-1] = (marks[-1][0][0], end), marks[-1][1]
        elif position != "O":
            marks.append(((start, end), None if value in padding else label(value)))
        previous = position
    return marks


def _review(text: str, marks: dict[CharRange, set[str | None]]) -> Review:
    aspects = (
        Aspect(*span, polarity)
        for span, labels in marks.items()
        for polarity in sorted(labels - {None} or labels, key=str)
    )
    return make_review(text, aspects)
