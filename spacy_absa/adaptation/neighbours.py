"""Nearest neighbours, found a block of rows at a time so that no square matrix is ever held."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

BLOCK_CELLS = 4_000_000


class Neighbours(NamedTuple):
    """[rows, k] each, the most similar first."""

    columns: np.ndarray
    similarities: np.ndarray


def nearest(block: Callable[[slice], np.ndarray], shape: tuple[int, int], k: int) -> Neighbours:
    """The k largest entries in each row of a matrix, of which `block` computes a slice of rows."""
    n_rows, n_columns = shape
    k = min(k, n_columns)
    found = Neighbours(np.zeros((n_rows, k), np.int32), np.zeros((n_rows, k), np.float32))
    height = max(1, BLOCK_CELLS // n_columns)
    for start in range(0, n_rows if k else 0, height):
        rows = slice(start, min(start + height, n_rows))
        # Selecting from the front stays fast when most entries are tied at zero.
        distances = -block(rows)
        best = np.argpartition(distances, k - 1, axis=1)[:, :k]
        order = np.take_along_axis(distances, best, axis=1).argsort(axis=1, kind="stable")
        best = np.take_along_axis(best, order, axis=1)
        found.columns[rows] = best
        found.similarities[rows] = -np.take_along_axis(distances, best, axis=1)
    return found


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length 1. A row of zeros stays one."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
