"""doccano's JSON lines: `label` triples, or the `entities` of a relation project."""

from collections.abc import Iterator
from typing import Any

from ..review import Aspect, Review
from .source import BadRecord, Source, list_in
from .spans import checked_text, label, locate, make_review

_KEYS = ("label", "labels", "entities")


def recognises(source: Source) -> bool:
    rows = source.objects if source.is_json else ()
    return any(isinstance(row.get(key), list) for _, row in rows for key in _KEYS)


def read(source: Source) -> Iterator[Review]:
    for place, row in source.objects:
        with source.record(place):
            text = checked_text(row.get("text", row.get("data")))
            if not row.keys() & _KEYS:
                raise BadRecord('the record has neither "label" nor "entities".')
            marks = [_triple(mark) for key in _KEYS for mark in list_in(row, key)]
            aspects = [Aspect(*locate(source, text, s, e), label(name)) for s, e, name in marks]
            yield make_review(text, aspects)


def _triple(mark: Any) -> list[Any]:
    if isinstance(mark, dict) and "start_offset" in mark:
        return [mark["start_offset"], mark.get("end_offset"), mark.get("label")]
    if isinstance(mark, list) and len(mark) == 3:
        return mark
    raise BadRecord(f"{repr(mark)[:60]} is not a span, such as [start, end, label].")
