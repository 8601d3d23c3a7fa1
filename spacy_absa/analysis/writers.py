"""Writing rows as JSONL, CSV, TSV, xlsx or Parquet. A file appears only once it is whole."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, time
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import AbsaError, require
from ..files import whole_file
from .rows import Row, as_text

_EXCEL_MAX_ROWS = 1_048_576
_EXCEL_MAX_CELL = 32_767
_PARQUET_BATCH = 5_000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[-+][\d.,]*(?:[eE][-+]?\d+)?%?\s*")
_JSONL_SUFFIXES = (".jsonl", ".ndjson")


def check_output(
    path: Path, inputs: Iterable[Path | None] = (), suffixes: Sequence[str] | None = None
) -> None:
    """Refuse, before any work, an output that has an unknown suffix or would replace an input."""
    suffixes = [*_WRITERS] if suffixes is None else suffixes
    if suffixes and path.suffix.lower() not in suffixes:
        raise AbsaError(f"The output {path} must end in one of: {', '.join(suffixes)}.")
    if path.suffix.lower() == ".parquet":
        require("pyarrow", extra="tables", purpose="Writing Parquet")
    if path.is_dir():
        raise AbsaError(f"{path} is a folder. Give the output a file name.")
    if path.exists() and any(p and p.exists() and p.samefile(path) for p in inputs):
        raise AbsaError(f"{path} is an input, and would be overwritten. Choose another name.")


def is_jsonl(path: Path) -> bool:
    return path.suffix.lower() in _JSONL_SUFFIXES


def write_rows(
    rows: Iterable[Row], path: Path, columns: Sequence[str], types: Mapping[str, Any] | None = None
) -> None:
    """Write in the format of the path's suffix.

    `types` gives Parquet columns an Arrow type or its name ("int64"); the others hold text.
    """
    check_output(path)
    with whole_file(path) as unfinished:
        _WRITERS[path.suffix.lower()](rows, unfinished, {c: (types or {}).get(c) for c in columns})


def json_line(row: Row) -> bytes:
    # A lone surrogate has no UTF-8 form; its backslash form is JSON's own escape for it.
    return json.dumps(_plain(row), ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else as_text(value)


def _encodable(value: Any) -> str:
    return as_text(value).encode(errors="replace").decode()


def _write_jsonl(rows: Iterable[Row], path: Path, columns: Mapping[str, Any]) -> None:
    with path.open("wb") as file:
        file.writelines(map(json_line, rows))


def _cells(rows: Iterable[Row], columns: Iterable[str]) -> Iterator[list[Any]]:
    return chain([list(columns)], ([row.get(name) for name in columns] for row in rows))


def _write_csv(rows: Iterable[Row], path: Path, columns: Mapping[str, Any], separator: str) -> None:
    # Without the byte-order mark, Excel reads the file in a legacy encoding.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = ([_inert(as_text(cell)) for cell in cells] for cells in _cells(rows, columns))
        csv.writer(file, delimiter=separator).writerows(lines)


def _inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _write_xlsx(rows: Iterable[Row], path: Path, columns: Mapping[str, Any]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: Any) -> Any:
        # Excel keeps 15 digits of a number.
        if value is None or (isinstance(value, int | float) and abs(value) < 1e15):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", _encodable(value)))
        text.data_type = "s"
        return text

    try:
        for number, cells in enumerate(_cells(rows, columns), start=1):
            if number > _EXCEL_MAX_ROWS or any(len(as_text(c)) > _EXCEL_MAX_CELL for c in cells):
                raise AbsaError(
                    f"Row {number:,} does not fit Excel's limits of {_EXCEL_MAX_ROWS:,} rows and "
                    f"{_EXCEL_MAX_CELL:,} characters a cell. Write a .csv file."
                )
            sheet.append([cell(value) for value in cells])
    finally:
        # Saving is also what removes openpyxl's temporary file.
        book.save(path)


def _write_parquet(rows: Iterable[Row], path: Path, columns: Mapping[str, Any]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema([(name, kind or "string") for name, kind in columns.items()])
    texts = [column.name for column in schema if column.type == pa.string()]
    rows = (
        row | {name: _encodable(row[name]) for name in texts if row.get(name) is not None}
        for row in rows
    )
    with pq.ParquetWriter(path, schema) as writer:
        while batch := list(islice(rows, _PARQUET_BATCH)):
            writer.write_table(pa.Table.from_pylist(batch, schema))


_WRITERS: dict[str, Callable[[Iterable[Row], Path, Mapping[str, Any]], None]] = {
    **dict.fromkeys(_JSONL_SUFFIXES, _write_jsonl),
    ".csv": partial(_write_csv, separator=","),
    ".tsv": partial(_write_csv, separator="\t"),
    ".xlsx": _write_xlsx,
    ".parquet": _write_parquet,
}
