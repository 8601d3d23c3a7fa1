"""Reading word vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from thinc.api import get_current_ops

from .host import load_host


def read_vectors(source: str) -> Iterator[tuple[str, Sequence[str] | np.ndarray]]:
    """Words and their values, the most frequent first, from a text file or a spaCy pipeline."""
    return _text_vectors(Path(source)) if Path(source).is_file() else _pipeline_vectors(source)


def _text_vectors(path: Path) -> Iterator[tuple[str, list[str]]]:
    """GloVe's format, or word2vec's with its header. GloVe has words that contain spaces."""
    with path.open(encoding="utf-8") as lines:
        width = 0
        for line in lines:
            fields = line.rstrip().split(" ")
            if len(fields) > 2:
                width = width or len(fields) - 1
                yield " ".join(fields[:-width]), fields[-width:]


def _pipeline_vectors(name: str) -> Iterator[tuple[str, np.ndarray]]:
    vocab = load_host(name, keep=()).vocab
    table = get_current_ops().to_numpy(vocab.vectors.data)
    for key, row in sorted(vocab.vectors.key2row.items(), key=lambda entry: entry[1]):
        yield vocab.strings[key], table[row]
