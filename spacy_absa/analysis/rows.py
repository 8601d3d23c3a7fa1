"""Reading reviews, with their other columns, from any supported file or from standard input."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from types import NoneType
from typing import Any

from ..errors import AbsaError, require
from ..tables import DEFAULT_ENCODING, column_key, open_table, read_lines

Row = dict[str, Any]

STDIN = Path("-")
TEXT_NAMES = (
    *("text", "texts", "review", "reviews", "review text", "reviewtext", "review body"),
    *("body", "content", "comment", "comments", "feedback", "sentence", "verbatim"),
)
_FORMATS = {
    **dict.fromkeys(["csv", "tsv", "tab", "xlsx", "xlsm"], "table"),
    **dict.fromkeys(["jsonl", "ndjson", "json"], "jsonl"),
    **dict.fromkeys(["parquet", "pq"], "parquet"),
    **dict.fromkeys(["txt", "text", ""], "text"),
}
_ARROW_TYPES: dict[frozenset[type], str] = {
    frozenset([bool]): "bool",
    frozenset([int]): "int64",
    frozenset([float]): "float64",
    frozenset([int, float]): "float64",
}
_SAMPLE_ROWS = 200
_WORDS_IN_PROSE = 4


@dataclass
class Rows:
    """Iterates, any number of times, over the rows. JSONL rows may lack some of the `columns`.

    `types` has the Arrow type of the columns that are not plain text.
    """

    name: str
    columns: list[str]
    read: Callable[[], Iterable[Row]]
    types: dict[str, Any] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.read())

    def column(self, wanted: str, option: str) -> str:
        """The column that the user means, in whatever case they typed it after `option`."""
        if wanted in self.columns:
            return wanted
        matches = [name for name in self.columns if column_key(name) == column_key(wanted)]
        if len(matches) != 1:
            raise AbsaError(f"{self.name} has no column {wanted!r}. {self._choose(option)}")
        return matches[0]

    def text_column(self, wanted: str | None = None, option: str = "--text-column") -> str:
        """The wanted column, or the only one that is named like reviews or reads like them."""
        if wanted is not None:
            return self.column(wanted, option)
        sample = list(islice(self, _SAMPLE_ROWS))
        words = {name: _mean_words(row.get(name) for row in sample) for name in self.columns}
        named = [name for name in self.columns if column_key(name) in TEXT_NAMES]
        prose = [name for name in self.columns if words[name] >= _WORDS_IN_PROSE]
        worded = [name for name in named if words[name]]
        candidates = worded or prose or named or self.columns
        if len(candidates) != 1:
            raise AbsaError(f"Which column of {self.name} has the reviews? {self._choose(option)}")
        if not _is_column_name(candidates[0]):
            raise AbsaError(
                f"The first row of {self.name} may be a review and not a header. If so, add a "
                f"header with a column named text. If not: {self._choose(option)}"
            )
        return candidates[0]

    def _choose(self, option: str) -> str:
        return f"Give {option} one of: {', '.join(repr(name[:80]) for name in self.columns)}."


def open_rows(
    path: str | Path,
    *,
    encoding: str = DEFAULT_ENCODING,
    file_format: str | None = None,
    header_names: Collection[str] = TEXT_NAMES,
) -> Rows:
    """The format is the file's suffix unless it is given. Plain text has the one column "text"."""
    path = Path(path)
    if not path.is_file():
        raise AbsaError(f"There is no file at {path}.")
    suffix = file_format or Path(path.name.lower().removesuffix(".gz")).suffix
    kind = _FORMATS.get(suffix.lower().lstrip("."))
    if kind == "table":
        table = open_table(path, encoding=encoding, header_names=header_names)
        return Rows(str(path), table.columns, lambda: (row for _, row in table))
    if kind == "jsonl":
        return _open_jsonl(path, encoding)
    if kind == "parquet":
        return _open_parquet(path)
    if kind == "text":
        if file_format is None:
            _refuse_records_as_text(path, encoding)
        return Rows(str(path), ["text"], partial(_read_text, path, encoding))
    raise AbsaError(
        f"Cannot read {suffix} files. Save the reviews as csv, tsv, xlsx, jsonl, parquet or txt, "
        "or name one of these with --format."
    )


@contextmanager
def as_file(path: Path, file_format: str | None = None) -> Iterator[Path]:
    """The path itself or, for "-" and pipes, a temporary copy that can be read more than once."""
    if path != STDIN and not path.is_fifo():
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "stdin.xlsx" if file_format == "xlsx" else "stdin")
        with (
            copy.open("wb") as file,
            sys.stdin.buffer if path == STDIN else path.open("rb") as pipe,
        ):
            shutil.copyfileobj(pipe, file)
        yield copy


def as_text(value: Any) -> str:
    """A cell as text. Missing values are empty."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None or value != value else str(value)


def _mean_words(cells: Iterable[Any]) -> float:
    counts = [len(re.findall(r"(?<!\S)[^\W\d]", c)) for c in cells if c and isinstance(c, str)]
    return sum(counts) / max(len(counts), 1)


def _is_column_name(name: str) -> bool:
    words = column_key(name).split()
    return len(name.split()) == 1 or (len(words) <= 3 and not set(words).isdisjoint(TEXT_NAMES))


def _read_text(path: Path, encoding: str) -> Iterator[Row]:
    return ({"text": line.rstrip("\r\n")} for line in read_lines(path, encoding))


def _refuse_records_as_text(path: Path, encoding: str) -> None:
    first = next((line.strip() for line in read_lines(path, encoding) if line.strip()), "")
    cells = [column_key(cell.strip('"')) for cell in re.split(r"[,;\t|]", first)]
    is_header = len(cells) > 1 and any(cell in TEXT_NAMES for cell in cells)
    if is_header or first.startswith('{"'):
        likely = "jsonl" if first.startswith("{") else "csv"
        raise AbsaError(
            f"{path.name} starts like a file with columns. Add --format {likely}, or "
            "--format txt if every line is a review."
        )


def _open_jsonl(path: Path, encoding: str) -> Rows:
    read = partial(_read_jsonl, path, encoding)
    kinds: dict[str, set[type]] = {}
    for row in read():
        for name, value in row.items():
            # A float cannot hold the digits of a longer number, so it stays as typed.
            is_long = isinstance(value, int) and abs(value) > 2**53
            kinds.setdefault(name, set()).add(str if is_long else type(value))
    types = {name: _ARROW_TYPES.get(frozenset(own - {NoneType})) for name, own in kinds.items()}
    return Rows(str(path), list(kinds) or ["text"], read, types)


def _read_jsonl(path: Path, encoding: str) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path, encoding), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise AbsaError(
                f"{path}, line {number}: expected one whole JSON object a line, such as "
                '{"text": "Great screen"}.'
            )
        yield row


def _open_parquet(path: Path) -> Rows:
    require("pyarrow", extra="tables", purpose="Reading Parquet")
    import pyarrow as pa
    import pyarrow.parquet as pq

    def read() -> Iterator[Row]:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            for batch in file.iter_batches(batch_size=1024):
                yield from batch.to_pylist()

    try:
        schema = pq.read_schema(path)
    except pa.ArrowInvalid as error:
        raise AbsaError(f"{path} is not a whole Parquet file. Export it again.") from error
    return Rows(str(path), schema.names, read, dict(zip(schema.names, schema.types, strict=True)))


def unused_name(name: str, taken: Sequence[str], prefix: str) -> str:
    """The name, prefixed as often as it takes to differ from the taken ones in more than case."""
    keys = {other.casefold() for other in taken}
    while name.casefold() in keys:
        name = prefix + name
    return name
