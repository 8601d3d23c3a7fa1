"""One row per aspect, in CSV, TSV, xlsx or JSON: text, aspect, polarity, and maybe offsets."""

from functools import partial

from ..review import CharRange, Review
from .rows import Row, field_rows, read_aspect_rows
from .source import Source
from .spans import find_term, locate


def recognises(source: Source) -> bool:
    """The last resort. Its error lists the columns that it found."""
    return True


def read(source: Source) -> list[Review]:
    return read_aspect_rows(source, field_rows(source), partial(place_of, source))


def place_of(source: Source, text: str, row: Row) -> CharRange:
    if "start" in row or "end" in row:
        return locate(source, text, row.get("start"), row.get("end"), row.get("aspect"))
    return find_term(text, str(row["aspect"]))
