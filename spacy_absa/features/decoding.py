"""From per-token scores to spans."""

from collections.abc import Callable

import numpy as np

from .windows import TokenRange, Window

OUTSIDE, BEGIN, INSIDE = range(3)

# Scores [N, T, C], mask [N, T] and whitespace flags [N, T] to (row, start, end) in order.
Decoder = Callable[[np.ndarray, np.ndarray, np.ndarray], list[tuple[int, int, int]]]


def decode_bio(
    scores: np.ndarray, mask: np.ndarray, blank: np.ndarray
) -> list[tuple[int, int, int]]:
    """The best tag per token. An inside tag that continues nothing opens a span."""
    tags = np.zeros((scores.shape[0], scores.shape[1] + 2), dtype=np.int8)
    here, previous, following = tags[:, 1:-1], tags[:, :-2], tags[:, 2:]
    here[...] = scores.argmax(axis=-1) * (mask & ~blank)
    # A double space or a line wrap does not end "battery  life".
    here[blank & (previous != OUTSIDE) & (following == INSIDE)] = INSIDE
    rows, starts = np.nonzero((here == BEGIN) | ((here == INSIDE) & (previous == OUTSIDE)))
    _, lasts = np.nonzero((here != OUTSIDE) & (following != INSIDE))
    return list(zip(rows.tolist(), starts.tolist(), (lasts + 1).tolist(), strict=True))


DECODERS: dict[str, Decoder] = {"bio": decode_bio}


def trim(window: Window, start: int, end: int) -> TokenRange | None:
    """A span of the window in Doc-level tokens, less the spaces, emoji and punctuation at its
    edges. None if nothing else is left."""
    first_token, text = window.start + start, window.reading.text
    edges = window.reading.offsets[first_token : window.start + end].tolist()
    words = [i for i, (a, b) in enumerate(edges, first_token) if any(map(str.isalnum, text[a:b]))]
    return (words[0], words[-1] + 1) if words else None
