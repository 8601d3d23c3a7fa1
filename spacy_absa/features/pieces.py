"""The units that an encoder reads, and their alignment to spaCy tokens."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

# A longer token (a URL, a run of dashes) is represented by its first and last pieces.
MAX_PIECES_PER_TOKEN = 32
UNKNOWN_WORD = 0


class Split(NamedTuple):
    """Token i consists of `ids[bounds[i, 0]:bounds[i, 1]]`, which can be empty or shared."""

    ids: np.ndarray
    bounds: np.ndarray


class Wrapped(NamedTuple):
    """One encoder input. The text's own pieces begin at `offset`."""

    ids: np.ndarray
    types: np.ndarray
    offset: int


class Pieces:
    """One piece per token: its row in the stacked output of a spaCy `tok2vec` layer."""

    def split(self, doc: Doc, text: str, offsets: np.ndarray, first_row: int) -> Split:
        """`offsets` holds each token's start and end character."""
        return _one_per_token(np.arange(first_row, first_row + len(doc)))

    def wrap(self, ids: np.ndarray, second: np.ndarray | None = None) -> Wrapped:
        """Only transformers can read a second text; other encoders see the first alone."""
        return Wrapped(ids, np.zeros_like(ids), 0)


class WordList(Pieces):
    """One piece per token: its row in a table of word vectors, after the unknown word's."""

    def __init__(self, words: list[str]) -> None:
        self._rows = {word: row for row, word in enumerate(words, start=UNKNOWN_WORD + 1)}

    def split(self, doc: Doc, text: str, offsets: np.ndarray, first_row: int) -> Split:
        row = self._rows.get
        words = (text[start:end] for start, end in offsets.tolist())
        ids = [row(word) or row(word.lower(), UNKNOWN_WORD) for word in words]
        return _one_per_token(np.array(ids, dtype=np.int64))


class WordPieces(Pieces):
    """A transformer's pieces. The raw text is tokenized and aligned by character offsets."""

    def __init__(self, tokenizer_json: str) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # "[SEP]" in a review is text, not a separator.
        self._tokenizer.encode_special_tokens = True
        self._single = self._template("a")
        self._pair = self._template("a", "a")

    def _template(self, first: str, second: str | None = None) -> tuple[list[np.ndarray], int]:
        """The special ids before, between and after the texts, and the last text's type id."""
        encoding = self._tokenizer.encode(first, second)
        gaps: list[list[int]] = [[] for _ in range(2 if second is None else 3)]
        gap = 0
        for piece, text_index in zip(encoding.ids, encoding.sequence_ids, strict=True):
            if text_index is None:
                gaps[gap].append(piece)
            else:
                gap = text_index + 1
        return [np.array(ids, dtype=np.int64) for ids in gaps], encoding.type_ids[-1]

    def split(self, doc: Doc, text: str, offsets: np.ndarray, first_row: int) -> Split:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        edges = np.fromiter(chain.from_iterable(encoding.offsets), np.int64, 2 * len(encoding))
        bounds = np.empty_like(offsets)
        bounds[:, 0] = edges[1::2].searchsorted(offsets[:, 0], side="right")
        bounds[:, 1] = np.maximum(edges[::2].searchsorted(offsets[:, 1]), bounds[:, 0])
        return _shorten_huge_tokens(Split(np.array(encoding.ids, dtype=np.int64), bounds))

    def wrap(self, ids: np.ndarray, second: np.ndarray | None = None) -> Wrapped:
        if second is None:
            (before, after), _ = self._single
            joined = np.concatenate((before, ids, after))
            return Wrapped(joined, np.zeros(len(joined), dtype=np.int64), len(before))
        (before, between, after), second_type = self._pair
        joined = np.concatenate((before, ids, between, second, after))
        types = np.zeros_like(joined)
        types[len(before) + len(ids) + len(between) :] = second_type
        return Wrapped(joined, types, len(before))


def _one_per_token(ids: np.ndarray) -> Split:
    return Split(ids, np.arange(len(ids))[:, None] + np.arange(2))


def _shorten_huge_tokens(split: Split) -> Split:
    huge = split.bounds[:, 1] - split.bounds[:, 0] > MAX_PIECES_PER_TOKEN
    if not huge.any():
        return split
    keep = np.ones(len(split.ids), dtype=bool)
    half = MAX_PIECES_PER_TOKEN // 2
    for first, last in split.bounds[huge]:
        keep[first + half : last - half] = False
    kept_before = np.concatenate(([0], keep.cumsum()))
    return Split(split.ids[keep], kept_before[split.bounds])
