"""SetFit's rows: text, span, label, and an ordinal that says which occurrence of the span."""

import re

from ..review import CharRange, Review
from .rows import Row, field_rows, has_column, read_aspect_rows
from .source import BadRecord, Source
from .spans import find_term, whole_number


def recognises(source: Source) -> bool:
    return has_column(source, "ordinal")


def read(source: Source) -> list[Review]:
    return read_aspect_rows(source, field_rows(source), _place)


def _place(text: str, row: Row) -> CharRange:
    """The ordinal counts from 0, by letter case, and inside words too."""
    span = str(row.get("aspect", "")).strip()
    if "ordinal" not in row or not span:
        return find_term(text, span)
    ordinal = whole_number(row["ordinal"], "the ordinal")
    starts = [match.start() for match in re.finditer(f"(?={re.escape(span)})", text)]
    if ordinal >= len(starts):
        raise BadRecord(
            f"the ordinal is {ordinal}, counted from 0, but {span!r} occurs {len(starts)} times."
        )
    return starts[ordinal], starts[ordinal] + len(span)
