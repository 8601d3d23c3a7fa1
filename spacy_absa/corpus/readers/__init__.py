"""Labelled-data formats, one file each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ...errors import AbsaError
from ..review import Review
from . import arts, aste, semeval, three_line, word_tags
from .source import OFFSET_UNITS, Source

MAX_FILE_BYTES = 1 << 30
_PROBLEMS_SHOWN = 10


class Reader(Protocol):
    def recognises(self, source: Source) -> bool: ...
    def read(self, source: Source) -> Iterable[Review]: ...


# The first that recognises a file reads it, so formats that are not plain text come first.
FORMATS: dict[str, Reader] = {
    "semeval": semeval,
    "arts": arts,
    "word-tags": word_tags,
    "aste": aste,
    "three-line": three_line,
}


@dataclass
class LabelledFile:
    """`skipped` has the place and cause of each bad record; `notes` counts what was adjusted."""

    path: Path
    format: str
    reviews: list[Review]
    skipped: list[str]
    notes: Counter[str]


def read_file(
    path: str | Path,
    format: str | None = None,
    *,
    skip_bad: bool = False,
    encoding: str = "utf-8-sig",
    offsets: str | None = None,
) -> LabelledFile:
    """Read labelled reviews in the format that the content shows, or in the one named.

    skip_bad: leave out bad records, and list them in the result, instead of raising an error.
    offsets: "code-points" or "utf-16", for a file in which both make sense.
    """
    source = Source(Path(path), encoding, offsets)
    _check_request(source, format)
    format = format or _recognise(source)
    reviews = list(FORMATS[format].read(source))
    if source.problems and not (skip_bad and reviews):
        raise AbsaError(
            f"{path}, read as {format}, has records that cannot be used:\n"
            f"{list_problems(source.problems)}\n"
            + ("Fix them, or leave them out with --skip-bad." if reviews else "None is usable.")
        )
    if not reviews:
        raise AbsaError(f"{path}, read as {format}, has no labelled texts.")
    return LabelledFile(source.path, format, reviews, source.problems, source.notes)


def read_reviews(path: str | Path, format: str | None = None) -> list[Review]:
    return read_file(path, format).reviews


def list_problems(problems: list[str]) -> str:
    shown = problems[:_PROBLEMS_SHOWN]
    if len(problems) > len(shown):
        shown.append(f"and {len(problems) - len(shown):,} more")
    return "\n".join(f"  {problem}" for problem in shown)


def _check_request(source: Source, format: str | None) -> None:
    if format is not None and format not in FORMATS:
        raise AbsaError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
    if source.offsets is not None and source.offsets not in OFFSET_UNITS:
        raise AbsaError(f"Offsets are in {' or '.join(OFFSET_UNITS)}, not {source.offsets!r}.")
    if not source.path.is_file():
        raise AbsaError(f"There is no file {source.path}.")
    size = source.path.stat().st_size
    if not size:
        raise AbsaError(f"{source.path} is empty.")
    if size > MAX_FILE_BYTES:
        raise AbsaError(f"{source.path} is over {MAX_FILE_BYTES >> 30} GB. Split it into several.")


def _recognise(source: Source) -> str:
    for name, reader in FORMATS.items():
        if reader.recognises(source):
            return name
    raise AbsaError(
        f"{source.path} is in no known format. A table needs the columns text, aspect and "
        'polarity; JSON lines need "text" and "aspects". To see why a format does not fit, name '
        f"it with --format: {', '.join(FORMATS)}."
    )
