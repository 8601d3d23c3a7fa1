"""OPTIM and RANK, as compared by Ponomareva and Thelwall (2012), on a sparse neighbour graph.

L are the labelled documents with labels y, and U the unlabelled ones with first guesses y0. Both
are arrays of one or more columns, with values from -1 to 1.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg
from sklearn.preprocessing import normalize

from ..errors import AbsaError
from .neighbours import nearest

Vectors: TypeAlias = np.ndarray | sparse.csr_array

RANK_TOLERANCE = 1e-6
RANK_MAX_PASSES = 500


class Graph(NamedTuple):
    """Row i holds the similarities w_ij of target document i to its neighbours."""

    labelled: sparse.csr_array  # [U, L]
    unlabelled: sparse.csr_array  # [U, U]
    k: int
    k_unlabelled: int


def build_graph(source: Vectors, target: Vectors, k: int, k_unlabelled: int) -> Graph:
    """Similarity is the dot product of two rows, or 0 where that is negative."""
    k, k_unlabelled = min(k, source.shape[0]), min(k_unlabelled, target.shape[0] - 1)
    return Graph(_links(target, source, k), _links(target, None, k_unlabelled), k, k_unlabelled)


def _links(queries: Vectors, others: Vectors | None, k: int) -> sparse.csr_array:
    keys = queries if others is None else others
    shape = queries.shape[0], keys.shape[0]
    # Files are often sorted by label, so ties must not go to the first rows.
    order = np.random.default_rng(0).permutation(shape[1]).astype(np.int32)
    own_column = order.argsort()
    columns = sparse.csr_array(keys[order].T) if sparse.issparse(keys) else keys[order].T

    def block(rows: slice) -> np.ndarray:
        product = queries[rows] @ columns
        similarities = product if isinstance(product, np.ndarray) else product.toarray()
        if others is None:
            similarities[np.arange(len(similarities)), own_column[rows]] = 0
        return similarities

    found = nearest(block, shape, k)
    weights = found.similarities.clip(min=0).ravel().astype(float)
    starts = np.arange(shape[0] + 1) * k
    links = sparse.csr_array((weights, order[found.columns].ravel(), starts), shape)
    links.eliminate_zeros()
    return links


def optim(graph: Graph, y: np.ndarray, y0: np.ndarray, *, alpha: float, beta: float) -> np.ndarray:
    """Goldberg and Zhu (2006): the f on U that minimises

        M sum_L (f_i - y_i)^2 + sum_U (f_i - y0_i)^2
        + a sum_{i in U, j in NL(i)} w_ij (f_i - f_j)^2
        + b sum_{linked i, j in U} w_ij (f_i - f_j)^2

    with alpha = a k + b k' and beta = b / a; mutual neighbours count once. We take the limit of a
    large M, where f = y on L. That leaves the well-conditioned system

        (I + a Lap_UU) f = y0 + a W_UL y
    """
    a = alpha / (graph.k + beta * graph.k_unlabelled)
    within = beta * graph.unlabelled.maximum(graph.unlabelled.T)
    degrees = graph.labelled.sum(axis=1) + within.sum(axis=1)
    system = sparse.diags_array(1 + a * degrees) - a * within
    jacobi = sparse.diags_array(1 / system.diagonal())
    solutions = [cg(system, side, rtol=1e-9, M=jacobi) for side in (y0 + a * graph.labelled @ y).T]
    if any(failed for _, failed in solutions):
        raise AbsaError(f"OPTIM did not converge with alpha = {alpha}. Use a smaller one.")
    return np.column_stack([solution for solution, _ in solutions])


def rank(
    graph: Graph, y: np.ndarray, y0: np.ndarray, *, gamma: float, balance: bool = True
) -> np.ndarray:
    """Wu et al. (2009): with weights that sum to 1 over each neighbour set, repeat

        f_i <- gamma sum_{j in NL(i)} w_ij f_j + (1 - gamma) sum_{j in NU(i)} w_ij f_j

    With `balance`, positive scores are rescaled to sum to 1 and negative ones to -1, in L and in U,
    before every pass. Ours: a document without neighbours keeps its first guess, and balanced
    scores are returned on the labels' scale.
    """
    to_labelled, to_unlabelled = (normalize(links, "l1") for links in graph[:2])
    rescale = _balanced if balance else np.asarray
    start = rescale(y0)
    from_labelled = to_labelled @ rescale(y)
    alone = (gamma * to_labelled.sum(axis=1) + (1 - gamma) * to_unlabelled.sum(axis=1)) == 0
    f = start
    for _ in range(RANK_MAX_PASSES):
        mixed = gamma * from_labelled + (1 - gamma) * (to_unlabelled @ f)
        previous, f = f, rescale(np.where(np.reshape(alone, (-1, 1)), start, mixed))
        if np.abs(f - previous).max() <= RANK_TOLERANCE * np.abs(f).max():
            break
    if not balance:
        return f
    # Each side gets the mean size that it has among the labels.
    positive, negative = (_side_mean(side * y) * (side * f > 0).sum(axis=0) for side in (1, -1))
    return f * np.where(f > 0, positive, negative)


def _balanced(f: np.ndarray) -> np.ndarray:
    totals = np.where(f > 0, f.clip(min=0).sum(axis=0), -f.clip(max=0).sum(axis=0))
    return f / np.where(totals > 0, totals, 1)


def _side_mean(y: np.ndarray) -> np.ndarray:
    return y.clip(min=0).sum(axis=0) / (y > 0).sum(axis=0)
