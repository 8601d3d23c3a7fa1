"""HI-ASA's decoder: from start and end scores to spans."""

from math import ceil

import numpy as np

from .decoding import DECODERS

MAX_SPAN_TOKENS = 12


def decode_boundaries(
    scores: np.ndarray, mask: np.ndarray, blank: np.ndarray
) -> list[tuple[int, int, int]]:
    """`scores` [N, T, 2] are the probabilities that a token starts and that it ends a span."""
    usable = scores * (mask & ~blank)[..., None]
    return [(row, *span) for row, own in enumerate(usable) for span in _spans(*own.T)]


def _spans(p_start: np.ndarray, p_end: np.ndarray) -> list[tuple[int, int]]:
    starts, lasts = (np.flatnonzero(p > 0.5).tolist() for p in (p_start, p_end))
    pairs = {(s, min(e for e in lasts if e >= s)) for s in starts if lasts and lasts[-1] >= s}
    pairs |= {(max(s for s in starts if s <= e), e) for e in lasts if starts and starts[0] <= e}
    accepted: list[tuple[int, int]] = []
    for start, last in sorted(pairs, key=lambda pair: (-p_start[pair[0]] - p_end[pair[1]], pair)):
        is_free = all(last < first or start >= end for first, end in accepted)
        if is_free and last - start < MAX_SPAN_TOKENS:
            accepted.append((start, last + 1))
    return sorted(accepted[: ceil((len(starts) + len(lasts)) / 2)])


DECODERS["boundaries"] = decode_boundaries
