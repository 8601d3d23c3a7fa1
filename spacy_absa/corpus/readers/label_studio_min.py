"""Label Studio's CSV, TSV and JSON-MIN exports: a row per annotation, its spans in one cell."""

import re
from collections.abc import Iterator
from typing import Any

from ...tables import column_key
from ..review import Review
from .label_studio import read_tasks
from .rows import flat_rows, has_column
from .source import Place, Source, parse_json

_BOOKKEEPING = {"id", "annotator", "annotation id", "created at", "updated at", "lead time"}
_SPANS = re.compile(r'\s*\[\s*(?:\{\s*"|\]\s*$)')


def recognises(source: Source) -> bool:
    return has_column(source, "annotation id") and has_column(source, "annotator")


def read(source: Source) -> Iterator[Review]:
    tasks: dict[str, tuple[Place, dict[str, Any]]] = {}
    for place, cells in flat_rows(source):
        with source.record(place):
            row = {column_key(column): _parsed(cell) for column, cell in cells.items()}
            data = {key: value for key, value in row.items() if key not in _BOOKKEEPING and value}
            spans = [span for value in data.values() if isinstance(value, list) for span in value]
            blank = (place, {"data": data, "annotations": []})
            _, task = tasks.setdefault(str(row.get("id") or place), blank)
            if row.get("annotation id"):
                results = [{"value": span} for span in spans if isinstance(span, dict)]
                task["annotations"].append({"result": results})
    return read_tasks(source, tasks.values())


def _parsed(cell: Any) -> Any:
    return parse_json(cell) if isinstance(cell, str) and _SPANS.match(cell) else cell
