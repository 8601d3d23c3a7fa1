"""Shared by the formats that have flat rows, whether in a table or in JSON."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from ...errors import AbsaError
from ...tables import Table, column_key, open_table
from ..review import Aspect, CharRange, Review
from .source import IMPLICIT_NOTE, BadRecord, Place, Source
from .spans import checked_text, label, make_review

# Each field's column names, in order of preference.
Names = dict[str, tuple[str, ...]]
COLUMNS: Names = {
    "text": (
        "text",
        "sentence",
        "review",
        "review text",
        "review body",
        "body",
        "content",
        "comment",
        "feedback",
    ),
    "aspect": ("aspect", "span", "aspect term", "term", "target"),
    "polarity": ("polarity", "label", "sentiment"),
    "start": ("start", "from", "start char", "start offset"),
    "end": ("end", "to", "end char", "end offset"),
    "ordinal": ("ordinal",),
}
_IMPLICIT = ("NULL", "[NULL]")
# Room for the extra cells of a row with unquoted separators, so that it can be skipped.
_OVERFLOW = [f"\0{n}" for n in range(32)]

Row = dict[str, Any]


def columns(source: Source) -> list[str]:
    if source.is_json:
        return list({key: None for _, item in source.objects for key in item})
    return _table(source).columns


def has_column(source: Source, name: str) -> bool:
    return name in map(column_key, columns(source))


def flat_rows(source: Source) -> Iterator[tuple[Place, Row]]:
    if source.is_json:
        yield from source.objects
        return
    table = _table(source)
    for line, row in replace(table, columns=table.columns + _OVERFLOW):
        with source.record(line):
            if "".join(map(row.pop, _OVERFLOW)).strip():
                raise BadRecord(
                    f"more cells than the header's {len(table.columns)}. Put quotes around text "
                    "that holds the separator."
                )
            yield line, row


def _table(source: Source) -> Table:
    names = [name for own in COLUMNS.values() for name in own]
    return open_table(source.path, encoding=source.encoding, header_names=names)


def field_rows(source: Source, names: Names | None = None) -> Iterator[tuple[Place, Row]]:
    """Each row's filled cells by field. `names` replaces or adds to `COLUMNS`."""
    fields = _fields(source, COLUMNS | (names or {}))
    for place, cells in flat_rows(source):
        row = {field: cells.get(column) for field, column in fields.items()}
        if filled := {field: value for field, value in row.items() if _is_filled(value)}:
            yield place, filled
        else:
            source.notes["rows left out, as they have no text"] += 1


def read_aspect_rows(
    source: Source, rows: Iterable[tuple[Place, Row]], place_of: Callable[[str, Row], CharRange]
) -> list[Review]:
    """One review per distinct text. `place_of` finds a row's aspect in that text."""
    by_text: dict[str, list[Aspect]] = {}
    damaged = set()
    for place, row in rows:
        with source.record(place):
            text = checked_text(row.get("text"))
            try:
                aspects = _aspects(source, text, row, place_of)
            except BadRecord:
                damaged.add(text.strip())
                raise
            # A stray space around one row's text must not make it another document.
            text, aspects = _stripped(text, aspects)
            if aspects and aspects[0] in by_text.get(text, ()):
                source.notes["repeated rows, read once"] += 1
            by_text.setdefault(text, []).extend(aspects)
    # A text that lost a row must not teach that those words are no aspect.
    return [
        replace(make_review(text, aspects), complete=text not in damaged)
        for text, aspects in by_text.items()
    ]


def _stripped(text: str, aspects: list[Aspect]) -> tuple[str, list[Aspect]]:
    indent = len(text) - len(text.lstrip())
    return text.strip(), [replace(a, start=a.start - indent, end=a.end - indent) for a in aspects]


def _is_filled(value: Any) -> bool:
    return value is not None and bool(str(value).strip())


def _aspects(
    source: Source, text: str, row: Row, place_of: Callable[[str, Row], CharRange]
) -> list[Aspect]:
    if row.get("aspect") in _IMPLICIT and row["aspect"] not in text:
        source.notes[IMPLICIT_NOTE] += 1
        return []
    if row.keys() & {"aspect", "start", "end"}:
        return [Aspect(*place_of(text, row), label(row.get("polarity")))]
    if "polarity" in row:
        raise BadRecord("a label without an aspect. Name the aspect, or empty the label.")
    return []


def _fields(source: Source, names_by_field: Names) -> dict[str, str]:
    """The column that holds each field."""
    found = columns(source)
    keys = {column_key(column): column for column in reversed(found)}
    fields = {
        field: keys[name]
        for field, names in names_by_field.items()
        for name in reversed(names)
        if name in keys
    }
    needed = {"text", "polarity"} | (set() if {"start", "end"} <= set(fields) else {"aspect"})
    if missing := sorted(needed - set(fields)):
        raise AbsaError(
            f"{source.path} has no {' and no '.join(missing)} column, only: "
            f"{', '.join(found)[:200]}. Name the columns text, aspect and polarity or, if this is "
            "no table, name its format with --format."
        )
    return fields
