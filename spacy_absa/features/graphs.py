"""The dependency tree as graph networks and recursive networks read it."""

import numpy as np

from .batch import Batch, feature


@feature
def arcs(batch: Batch) -> np.ndarray:
    """[W, T, T] 1.0 from each token to itself and to its children."""
    own = np.arange(batch["heads"].shape[1])[:, None]
    return ((batch["heads"][:, None, :] == own) | (own == own.T)).astype(np.float32)


@feature
def heights(batch: Batch) -> np.ndarray:
    """[W, T] the longest path from each token down to a leaf."""
    lineage = batch["ancestors"]
    depth = lineage.sum(axis=2)
    return ((lineage * depth[:, :, None]).max(axis=1) - depth).astype(np.int64)


@feature
def mean_tree_distance(batch: Batch) -> np.ndarray:
    """[A, T] the path length from each token, averaged over the words of the aspect."""
    lengths = batch["path_lengths"]
    return np.stack([lengths[w, start:end].mean(axis=0) for w, start, end in batch.aspects])
