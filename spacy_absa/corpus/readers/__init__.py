"""Labelled-data formats, one file each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ...errors import AbsaError
from ...tables import DEFAULT_ENCODING
from ..review import Review
from . import (
    analyzed,
    arts,
    aste,
    atepc,
    docbin,
    doccano,
    jsonl,
    label_studio,
    label_studio_min,
    prodigy,
    semeval,
    setfit,
    table,
    three_line,
    word_tags,
)
from .source import OFFSET_UNITS, Source

_PROBLEMS_SHOWN = 10


class Reader(Protocol):
    def recognises(self, source: Source) -> bool: ...
    def read(self, source: Source) -> Iterable[Review]: ...


# The first that recognises a file reads it: binary formats, XML, JSON, lines, and then tables.
FORMATS: dict[str, Reader] = {
    "docbin": docbin,
    "semeval": semeval,
    "jsonl": jsonl,
    "label-studio": label_studio,
    "prodigy": prodigy,
    "arts": arts,
    "word-tags": word_tags,
    "aste": aste,
    "three-line": three_line,
    "atepc": atepc,
    "label-studio-min": label_studio_min,
    "doccano": doccano,
    "analyzed": analyzed,
    "setfit": setfit,
    "table": table,
}
_TABLE_NAMES = ("csv", "tsv", "xlsx")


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
    encoding: str = DEFAULT_ENCODING,
    offsets: str | None = None,
) -> LabelledFile:
    """Read labelled reviews in the format that the content shows, or in the one named.

    skip_bad: leave out bad records, and list them in the result, instead of raising an error.
    offsets: "code-points" or "utf-16", for a file in which both make sense.
    """
    source = Source(Path(path), encoding, offsets)
    format = "table" if format in _TABLE_NAMES else format
    _check_request(source, format)
    format = format or next(name for name, reader in FORMATS.items() if reader.recognises(source))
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
    source.check_size(size)
