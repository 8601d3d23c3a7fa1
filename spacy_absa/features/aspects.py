"""Index tables that say which words, and which other aspects, belong to each aspect."""

import numpy as np

from .batch import Batch, feature

ABSENT = -1


def _ranges(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    table = starts[:, None] + np.arange((ends - starts).max(initial=0))
    return np.where(table < ends[:, None], table, ABSENT)


@feature
def aspect_tokens(batch: Batch) -> np.ndarray:
    """[A, M] the positions of the aspect's words, padded with -1."""
    return _ranges(batch.aspects[:, 1], batch.aspects[:, 2])


@feature
def fellows(batch: Batch) -> np.ndarray:
    """[A, S] the rows of all aspects in the same window, itself included, padded with -1."""
    window = batch.aspects[:, 0]
    return _ranges(window.searchsorted(window), window.searchsorted(window, side="right"))
