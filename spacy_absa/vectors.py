"""Reading word vectors."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from spacy.util import is_package
from thinc.api import get_current_ops

from .errors import AbsaError
from .host import load_host
from .tables import DEFAULT_ENCODING, read_lines

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


def read_vectors(
    source: str, encoding: str = DEFAULT_ENCODING
) -> Iterator[tuple[str, Sequence[str] | np.ndarray]]:
    """Words and their values, the most frequent first, from a text file or a spaCy pipeline."""
    path = Path(source)
    if path.suffix.lower() == ".bin":
        raise AbsaError(f"{source} is a binary file. Use the vectors' text form (.vec or .txt).")
    if path.is_file():
        return _text_vectors(path, encoding)
    if not (path.is_dir() or source.isidentifier() or is_package(source)):
        raise AbsaError(f"There is no vectors file or spaCy pipeline at {source}.")
    return _pipeline_vectors(source)


def _text_vectors(path: Path, encoding: str) -> Iterator[tuple[str, list[str]]]:
    """GloVe's format, or word2vec's with its header. GloVe has words that contain spaces."""
    width = 0
    for number, line in enumerate(read_lines(path, encoding), start=1):
        # Not `split()`: some words are, or contain, a no-break space.
        fields = list(filter(None, line.rstrip().replace("\t", " ").split(" ")))
        if not fields:
            continue
        if not width and len(fields) == 2 and all(map(str.isdecimal, fields)):
            width = int(fields[1])
            continue
        width = width or len(fields) - 1
        word, values = fields[:-width], fields[-width:]
        too_wide = len(word) > 1 and _NUMBER.fullmatch(word[-1])
        if not word or too_wide or not _NUMBER.fullmatch(values[0]):
            raise AbsaError(
                f"{path}, line {number}: expected a word and then the same number of values as on "
                f"every other line, as in 'cat 0.12 -0.5 ...', not {line.strip()[:60]!r}."
            )
        yield " ".join(word), values


def _pipeline_vectors(name: str) -> Iterator[tuple[str, np.ndarray]]:
    vocab = load_host(name, keep=()).vocab
    if not vocab.vectors.key2row:
        raise AbsaError(
            f"The pipeline {name!r} has no table of word vectors. Most whose names end in _md or "
            "_lg have one."
        )
    table = get_current_ops().to_numpy(vocab.vectors.data)
    # The keys are in order of frequency. The rows need not be: en_core_web_lg's are shuffled.
    for key, row in vocab.vectors.key2row.items():
        yield vocab.strings[key], table[row]
