"""One language's word vectors, checked and in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import AbsaError
from ..tables import DEFAULT_ENCODING
from ..vectors import read_vectors

MAX_WORDS = 50_000


@dataclass
class WordTable:
    """Distinct vectors, the most frequent word's first. Several words can share a row."""

    words: list[str]
    vectors: np.ndarray
    rows: dict[str, int]

    @classmethod
    def load(
        cls, source: str | Path, *, max_words: int = MAX_WORDS, encoding: str = DEFAULT_ENCODING
    ) -> "WordTable":
        """From a word2vec or GloVe text file, or a spaCy pipeline."""
        return cls.of(read_vectors(str(source), encoding), max_words=max_words, name=str(source))

    @classmethod
    def of(
        cls,
        entries: Iterable[tuple[str, Sequence[str] | Sequence[float] | np.ndarray]],
        *,
        max_words: int = MAX_WORDS,
        name: str = "The table",
    ) -> "WordTable":
        words: list[str] = []
        rows: dict[str, int] = {}
        # spaCy's pruned tables give one vector to many words; copies would crowd out neighbours.
        distinct: dict[bytes, int] = {}
        for word, values in entries:
            vector = _as_vector(values, f"{name}: the vector of {word!r}")
            if word in rows or not vector.any():
                continue
            if (key := vector.tobytes()) not in distinct:
                if len(words) >= max_words:
                    break
                distinct[key] = len(words)
                words.append(word)
            rows[word] = distinct[key]
        if len(set(map(len, distinct))) != 1:
            raise AbsaError(f"{name} must hold word vectors, all of one width.")
        vectors = np.frombuffer(b"".join(distinct), np.float32).reshape(len(words), -1)
        return cls(words, vectors, rows)

    def row(self, wording: str) -> int | None:
        """Tables often keep only one letter case, and join phrases with underscores."""
        joined = "_".join(wording.split())
        forms = (wording, wording.lower(), joined, joined.lower(), joined.capitalize())
        return next((self.rows[form] for form in forms if form in self.rows), None)


def _as_vector(values: Sequence[str] | Sequence[float] | np.ndarray, name: str) -> np.ndarray:
    try:
        vector = np.asarray_chkfinite(values, dtype=np.float32)
    except ValueError as error:
        raise AbsaError(f"{name} must be finite numbers such as -0.25 ({error}).") from error
    return vector
