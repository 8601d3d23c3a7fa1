"""The CSV, TSV and xlsx tables that `analyze` writes, corrected in a spreadsheet."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..review import Review
from .rows import Names, Row, field_rows, has_column, read_aspect_rows
from .source import FAILED_NOTE, Place, Source
from .table import place_of

# A column of ours has this prefix if the input had one of the same name.
_PREFIX = "absa "
_ERROR, _NOT_MENTIONED = "error", "not mentioned"
# The apostrophe that keeps a spreadsheet from running a cell as a formula. Offsets leave it out.
_GUARD = re.compile(r"^'(?=\s*[=+\-@]|[\t\r])")
_ASKED_NOTE = "rows of topics that were not mentioned, left out"


def recognises(source: Source) -> bool:
    return all(has_column(source, name) for name in ("topic", "score", "opinions", _ERROR))


def read(source: Source) -> list[Review]:
    reviews = read_aspect_rows(source, _rows(source), partial(place_of, source))
    # `analyze --aspects` looks only for the aspects that it is asked about.
    return [replace(r, complete=r.complete and not source.notes[_ASKED_NOTE]) for r in reviews]


def _rows(source: Source) -> Iterator[tuple[Place, Row]]:
    fields = ("aspect", "polarity", "start", "end", _ERROR)
    names: Names = {field: (_PREFIX + field, field) for field in fields}
    for place, row in field_rows(source, names):
        if _ERROR in row and "aspect" not in row:
            source.notes[FAILED_NOTE] += 1
        elif row.get("polarity") == _NOT_MENTIONED:
            source.notes[_ASKED_NOTE] += 1
        else:
            yield place, {field: _GUARD.sub("", str(cell)) for field, cell in row.items()}
