"""Labelled-data formats, one file each."""

from pathlib import Path

from ..review import Review
from . import arts, aste, semeval

_READERS = {"arts": arts.read, "aste": aste.read, "semeval": semeval.read}


def read_reviews(path: str | Path, format: str) -> list[Review]:
    return list(_READERS[format](Path(path)))
