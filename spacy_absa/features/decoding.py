"""From per-token scores to spans."""

from collections.abc import Callable
from operator import itemgetter

import numpy as np

from .windows import TokenRange, Window

OUTSIDE, BEGIN, INSIDE = range(3)
# In log-odds, against a span that begins where another ends: "hotel" and "bar" are mostly one.
TOUCHING_PENALTY = 2.0

_Path = tuple[float, int, "_Path | None"]
_score = itemgetter(0)

# Scores [N, T, C], mask [N, T] and whitespace flags [N, T] to (row, start, end) in order.
Decoder = Callable[[np.ndarray, np.ndarray, np.ndarray], list[tuple[int, int, int]]]


def decode_bio(
    scores: np.ndarray, mask: np.ndarray, blank: np.ndarray
) -> list[tuple[int, int, int]]:
    """The spans of the likeliest tags in which an inside tag always continues a span."""
    tags = np.zeros((scores.shape[0], scores.shape[1] + 2), dtype=np.int8)
    here, previous, following = tags[:, 1:-1], tags[:, :-2], tags[:, 2:]
    here[...] = scores.argmax(axis=-1) * (mask & ~blank)
    # Most rows are right as they are, which saves searching them.
    doubtful = np.where(previous == OUTSIDE, here == INSIDE, here == BEGIN).any(axis=1)
    for row in np.flatnonzero(doubtful):
        real = mask[row]
        here[row, real] = _best_tags(scores[row, real].tolist(), blank[row, real].tolist())
    rows, starts = np.nonzero(here == BEGIN)
    _, lasts = np.nonzero((here != OUTSIDE) & (following != INSIDE))
    return list(zip(rows.tolist(), starts.tolist(), (lasts + 1).tolist(), strict=True))


def _best_tags(scores: list[list[float]], blank: list[bool]) -> list[int]:
    """Viterbi search. A path is its score, its last tag and the path before that."""
    closed: _Path = (0.0, OUTSIDE, None)
    opened: _Path = (-np.inf, OUTSIDE, None)
    for row, is_blank in zip(scores, blank, strict=True):
        # A double space or a line wrap need not end "battery  life".
        outside, begin, inside = (0.0, -np.inf, 0.0) if is_blank else row
        best = max(closed, opened, key=_score)
        ways: list[_Path] = [
            (closed[0] + begin, BEGIN, closed),
            (opened[0] + inside, INSIDE, opened),
            (opened[0] + begin - TOUCHING_PENALTY, BEGIN, opened),
        ]
        closed, opened = (best[0] + outside, OUTSIDE, best), max(ways, key=_score)
    path, tags = max(closed, opened, key=_score), []
    while path[2] is not None:
        tags.append(path[1])
        path = path[2]
    return tags[::-1]


DECODERS: dict[str, Decoder] = {"bio": decode_bio}


def trim(window: Window, start: int, end: int) -> TokenRange | None:
    """A span of the window in Doc-level tokens, less the spaces, emoji and punctuation at its
    edges. None if nothing else is left."""
    first_token, text = window.start + start, window.reading.text
    edges = window.reading.offsets[first_token : window.start + end].tolist()
    words = [i for i, (a, b) in enumerate(edges, first_token) if any(map(str.isalnum, text[a:b]))]
    return (words[0], words[-1] + 1) if words else None
