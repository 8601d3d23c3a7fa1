"""Reading CSV, TSV and Excel tables as spreadsheets save them, one row at a time."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TextIO
from zipfile import BadZipFile

from .errors import AbsaError

DEFAULT_ENCODING = "utf-8-sig"
EXCEL_SUFFIXES = (".xlsx", ".xlsm")
MAX_CELL_CHARS = 50_000_000
MAX_LINE_CHARS = 250_000_000

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30
_NUMBER = re.compile(r"[-+]?[\d.,]+")

# A line number and that row's cells.
_Cells = tuple[int, list[str]]


@dataclass
class Table:
    """Iterates, any number of times, over (line number, {column: value as typed})."""

    path: Path
    columns: list[str]
    _header_line: int
    _read: Callable[[], Iterator[_Cells]]

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        width = len(self.columns)
        for line, cells in self._read():
            filled = _width(cells)
            # With one column, an empty cell is a row like any other; an empty line is not.
            if line <= self._header_line or not (filled or len(cells) == width == 1):
                continue
            if filled > width:
                raise AbsaError(
                    f"{self.path}, line {line}: {filled} cells, but the header on line "
                    f"{self._header_line} names {width} columns. Name every column, and put "
                    "quotes around text that holds the separator."
                )
            yield line, dict(zip(self.columns, cells + [""] * width, strict=False))


def open_table(
    path: str | Path, *, encoding: str = DEFAULT_ENCODING, header_names: Collection[str] = ()
) -> Table:
    """Find the separator and the header row. `header_names` are lower-case likely column names."""
    path = Path(path)
    excel = path.suffix.lower() in EXCEL_SUFFIXES
    layout = (
        _sheet_layout(path, header_names) if excel else _csv_layout(path, encoding, header_names)
    )
    if layout is None:
        raise AbsaError(f"{path} is empty.")
    return Table(path, _column_names(layout), layout.rows[0][0], layout.read)


def read_lines(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """The lines of a text file, which may be gzipped, with their endings."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding, newline="") as file:
            lines = _bounded_lines(file, path)
            if first := next(lines, "").removeprefix("\ufeff"):
                # UTF-16 without a byte-order mark decodes as UTF-8, with a NUL after each letter.
                if first.count("\0") > len(first) / 4:
                    raise UnicodeError
                yield first
            yield from lines
    except UnicodeError as error:
        raise AbsaError(
            f"{path} is not {encoding.removesuffix('-sig')} text. Save it as UTF-8, or name its "
            "encoding, for example --encoding cp1252 or --encoding utf-16."
        ) from error
    except LookupError as error:
        raise AbsaError(f"--encoding {encoding} is unknown. Try cp1252 or utf-16.") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise AbsaError(f"{path} is cut short or damaged. Copy or download it again.") from error


def _bounded_lines(file: TextIO, path: Path) -> Iterator[str]:
    while line := file.readline(MAX_LINE_CHARS + 1):
        if len(line) > MAX_LINE_CHARS:
            raise AbsaError(
                f"{path} has a line of over {MAX_LINE_CHARS:,} characters. Split it up."
            )
        yield line


def column_key(name: str) -> str:
    """Equal for column names that differ only in case, spacing, hyphens or underscores."""
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()


@dataclass
class _Layout:
    """One way to read the file. `rows` is a sample that starts with the header."""

    read: Callable[[], Iterator[_Cells]]
    rows: list[_Cells]
    known_names: int

    @property
    def header(self) -> list[str]:
        return self.rows[0][1]

    @property
    def regularity(self) -> float:
        return sum(len(cells) == len(self.header) for _, cells in self.rows) / len(self.rows)


def _width(cells: list[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _layout(read: Callable[[], Iterator[_Cells]], names: Collection[str]) -> _Layout | None:
    """The header is the row with the most known names, or else the first of the usual width."""
    rows = list(islice((row for row in read() if _width(row[1])), _SAMPLE_ROWS))
    if not rows:
        return None
    keys = set(map(column_key, names))
    usual = Counter(_width(cells) for _, cells in rows).most_common(1)[0][0]

    def known(cells: list[str]) -> int:
        if any(_NUMBER.fullmatch(cell.strip()) for cell in cells[:1]):
            return 0
        return len(keys.intersection(map(column_key, cells)))

    def rank(index: int) -> tuple[int, bool, bool]:
        cells = rows[index][1]
        is_title = usual > 1 and _width(cells) == 1
        return 0 if is_title else known(cells), _width(cells) >= usual, not is_title

    best = max(range(min(len(rows), _MAX_TITLE_ROWS)), key=rank)
    return _Layout(read, rows[best:], known(rows[best][1]))


def _column_names(layout: _Layout) -> list[str]:
    width = max(_width(cells[: len(layout.header)]) for _, cells in layout.rows)
    names: list[str] = []
    for number, cell in enumerate(layout.header[:width], start=1):
        name = cell.strip() or f"column {number}"
        names.append(f"{name} ({number})" if name in names else name)
    return names


def _csv_layout(path: Path, encoding: str, names: Collection[str]) -> _Layout | None:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARS))
    read = partial(_read_csv, path, encoding)
    layouts = {
        separator: layout
        for separator in _SEPARATORS
        if (layout := _layout(partial(read, delimiter=separator), names))
    }
    if not layouts:
        return None
    # A spreadsheet leaves the commas of a lone column unquoted where its separator is ";".
    lone = [layout for layout in layouts.values() if len(layout.header) == 1]
    split = {sep: layout for sep, layout in layouts.items() if len(layout.header) > 1}
    if any(layout.known_names for layout in lone):
        split = {sep: layout for sep, layout in split.items() if _is_table(layout)}
    separator = max(
        split or [sep for sep in layouts if len(layouts[sep].header) == 1],
        key=lambda sep: (layouts[sep].known_names, layouts[sep].regularity),
    )
    header = layouts[separator].header
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    read = partial(read, delimiter=separator, skipinitialspace=spaced, strict=True)
    if separator == "\t" and len(header) > 1 and not _reads_through(read()):
        # Spreadsheets quote their tab-separated cells; database exports do not.
        read = partial(read, quoting=csv.QUOTE_NONE)
    return _layout(read, names)


def _is_table(layout: _Layout) -> bool:
    """Whether the cells are columns, and not sentences that were cut at their commas."""
    prose = any(cell.startswith(" ") for cell in layout.header)
    return bool(layout.known_names) or (
        layout.regularity == 1 and len(layout.rows) > 2 and not prose
    )


def _reads_through(rows: Iterable[_Cells]) -> bool:
    with suppress(AbsaError):
        return all(True for _ in rows)
    return False


def _read_csv(path: Path, encoding: str, **dialect: Any) -> Iterator[_Cells]:
    reader = csv.reader(read_lines(path, encoding), **dialect)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise AbsaError(
                f"{path}, line {line}: a cell of over {MAX_CELL_CHARS:,} characters. Look for a "
                "quote that is never closed."
            ) from error
        raise AbsaError(
            f"{path}, line {line}: a cell's quotes do not pair up ({error}). Put the whole cell "
            'in quotes and double those inside it: "a ""fine"" lens".'
        ) from error


def _sheet_layout(path: Path, names: Collection[str]) -> _Layout | None:
    book = _open_workbook(path)
    titles = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
    book.close()
    sheets = {t: found for t in titles if (found := _layout(partial(_read_sheet, path, t), names))}
    sheets = {t: layout for t, layout in sheets.items() if len(layout.rows) > 1} or sheets
    sheets = {t: layout for t, layout in sheets.items() if layout.known_names} or sheets
    if len(sheets) > 1:
        raise AbsaError(
            f"{path} has a table on several sheets: {', '.join(map(repr, sheets))}. Hide the "
            "others, or save the one you mean as a file of its own."
        )
    return next(iter(sheets.values()), None)


def _open_workbook(path: Path) -> Any:
    from openpyxl import load_workbook

    try:
        return load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError) as error:
        raise AbsaError(
            f"{path} is not an Excel workbook, or has a password. Save it again as .xlsx or .csv."
        ) from error


def _read_sheet(path: Path, title: str) -> Iterator[_Cells]:
    book = _open_workbook(path)
    try:
        sheet = book[title]
        # Some programs record a wrong size, past which rows would be dropped.
        n_columns = min(sheet.max_column or 0, 256)
        sheet.reset_dimensions()
        for line, row in enumerate(sheet.iter_rows(), start=1):
            cells = [_as_typed(cell) for cell in row]
            yield line, (cells + [""] * (n_columns - len(cells)) if any(cells) else [])
    finally:
        book.close()


def _as_typed(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else unescape(str(value))
