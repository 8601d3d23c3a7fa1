"""Cutting a Doc into the stretches that the encoder reads at once."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from spacy.attrs import DEP, HEAD, IDX, IS_SPACE, LENGTH, SENT_START
from spacy.tokens import Doc

from .pieces import Pieces

TokenRange = tuple[int, int]

# Sizes are in pieces. A sentence above the maximum is read in windows that overlap by two margins.
MAX_WINDOW = 128
MARGIN = 32

_COLUMNS = [IDX, LENGTH, HEAD, DEP, SENT_START, IS_SPACE]
_SENTENCE_END = re.compile(r"""(?<![.!?])[.!?]+["')\]]*\s|[。！？\n]""")


class Reading:
    """A Doc's tokens, tree and pieces as arrays."""

    __slots__ = ("blank", "bounds", "doc", "heads", "ids", "offsets", "sentence_starts", "text")

    def __init__(self, doc: Doc, pieces: Pieces, first_row: int = 0) -> None:
        columns = doc.to_array(_COLUMNS).view(np.int64).reshape(len(doc), len(_COLUMNS))
        self.doc = doc
        self.text = doc.text
        self.offsets = columns[:, :2].cumsum(axis=1)
        self.blank = columns[:, 5] != 0
        self.heads = columns[:, 2] + np.arange(len(doc)) if columns[:, 3].any() else None
        self.ids, self.bounds = pieces.split(doc, self.text, self.offsets, first_row)
        if columns[1:, 4].any():
            starts = np.flatnonzero(columns[:, 4] == 1)
        else:
            ends = [match.end() for match in _SENTENCE_END.finditer(self.text)]
            starts = self.offsets[:, 0].searchsorted(ends)
        self.sentence_starts: list[int] = starts.tolist()

    def has_merged_tokens(self) -> bool:
        """Whether any token has a space inside it."""
        starts, ends = self.offsets.T
        between_tokens = len(self.text) - int((ends - starts).sum())
        if self.text.count(" ") == between_tokens:
            return False
        return any(" " in self.text[start:end] for start, end in self.offsets[~self.blank].tolist())


@dataclass(slots=True)
class Window:
    """Tokens `start:end` of a Doc. It answers for the spans that begin in `own_start:own_end`."""

    reading: Reading
    start: int
    end: int
    own_start: int
    own_end: int

    def __len__(self) -> int:
        return self.end - self.start

    @property
    def n_pieces(self) -> int:
        bounds = self.reading.bounds
        return int(bounds[self.end - 1, 1] - bounds[self.start, 0])

    def clip(self, span: TokenRange) -> TokenRange:
        """The part of a Doc-level span inside this window, counted from the window's start."""
        return max(span[0], self.start) - self.start, min(span[1], self.end) - self.start


def read_docs(docs: Iterable[Doc], pieces: Pieces) -> list[Reading]:
    readings, first_row = [], 0
    for doc in docs:
        readings.append(Reading(doc, pieces, first_row))
        first_row += len(doc)
    return readings


def cut(reading: Reading, context: int, unbroken: Sequence[TokenRange] = ()) -> list[Window]:
    """Windows whose own parts tile the Doc.

    Neighbouring sentences share a window while it stays within `context` pieces. A sentence
    boundary inside one of the `unbroken` spans is ignored.
    """
    n_tokens = len(reading.offsets)
    if n_tokens == 0:
        return []
    sizes = np.maximum(reading.bounds[:, 1] - reading.bounds[:, 0], 1)
    before: list[int] = [0, *sizes.cumsum().tolist()]
    inside = {token for start, end in unbroken for token in range(start + 1, end)}
    boundaries = sorted({0, n_tokens, *reading.sentence_starts} - inside)
    passages: list[TokenRange] = []
    for start, end in pairwise(boundaries):
        if passages and before[end] - before[passages[-1][0]] <= context:
            start = passages.pop()[0]
        passages.append((start, end))
    return [window for passage in passages for window in _slide(reading, passage, before)]


def _slide(reading: Reading, passage: TokenRange, before: list[int]) -> Iterator[Window]:
    first, last = passage
    own_start = first
    while own_start < last:
        start = max(first, bisect_left(before, before[own_start] - MARGIN))
        end = min(last, bisect_right(before, before[start] + MAX_WINDOW) - 1)
        own_end = end if end == last else bisect_right(before, before[end] - MARGIN) - 1
        yield Window(reading, start, end, own_start, own_end)
        own_start = own_end


def owners(windows: Sequence[Window], spans: Iterable[TokenRange]) -> list[int]:
    """For each span of a Doc, the index of the window that answers for it."""
    own_starts = [window.own_start for window in windows]
    return [bisect_right(own_starts, start) - 1 for start, _ in spans]


def similar_lengths(lengths: Sequence[int], max_padded: int) -> Iterator[list[int]]:
    """Indices in groups that pad to at most `max_padded` positions."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > max_padded:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
