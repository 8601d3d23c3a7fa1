"""Features read off the host parser's dependency tree."""

import numpy as np

from .batch import Batch, feature

# Longer paths, and tokens in another sentence's tree, get this distance.
MAX_TREE_DISTANCE = 16


@feature
def parsed(batch: Batch) -> np.ndarray:
    """[W] True where the window has a tree."""
    return np.array([window.reading.heads is not None for window in batch.windows])


@feature
def heads(batch: Batch) -> np.ndarray:
    """[W, T] each token's head. Roots, padding and tokens headed from outside head themselves."""
    n_windows, n_tokens = batch["mask"].shape
    own = np.arange(n_tokens)
    result = np.tile(own, (n_windows, 1))
    for row, window in zip(result, batch.windows, strict=True):
        if window.reading.heads is not None:
            row[: len(window)] = window.reading.heads[window.start : window.end] - window.start
    inside = (result >= 0) & (result < batch["mask"].sum(axis=1, keepdims=True))
    return np.where(inside, result, own)


@feature
def ancestors(batch: Batch) -> np.ndarray:
    """[W, T, T] 1.0 where the last index is the token itself or lies above it."""
    n_windows, n_tokens = batch["heads"].shape
    above = (batch["heads"] + np.arange(n_windows)[:, None] * n_tokens).ravel()
    result = np.tile(np.eye(n_tokens, dtype=bool), (n_windows, 1))
    # Each round doubles the number of generations covered.
    for _ in range(n_tokens.bit_length()):
        result |= result[above]
        above = above[above]
    return result.reshape(n_windows, n_tokens, n_tokens).astype(np.float32)


@feature
def path_lengths(batch: Batch) -> np.ndarray:
    """[W, T, T] the undirected path length between any two tokens."""
    lineage = batch["ancestors"]
    shared = lineage @ lineage.transpose(0, 2, 1)
    depth = shared.diagonal(axis1=1, axis2=2)
    lengths = depth[:, :, None] + depth[:, None, :] - 2 * shared
    lengths[shared == 0] = MAX_TREE_DISTANCE
    return np.minimum(lengths, MAX_TREE_DISTANCE, out=lengths)


@feature
def tree_distance(batch: Batch) -> np.ndarray:
    """[A, T] the shortest path from each token to any word of the aspect."""
    lengths = batch["path_lengths"]
    rows = [lengths[w, start:end].min(axis=0) for w, start, end in batch.aspects.tolist()]
    return np.array(rows, dtype=np.int64).reshape(len(rows), lengths.shape[-1])
