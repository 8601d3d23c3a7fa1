"""Comparing and rotating two sets of unit word vectors that have no known pairs."""

import numpy as np

from .neighbours import Neighbours, nearest, unit

CSLS_NEIGHBOURS = 10
SKEW_AXES = 25
SKEW_TRIES = 50
SKEW_ITERATIONS = 30
REFINEMENTS = 5


def hubness(words: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Each word's mean cosine to its nearest neighbours in the other language."""
    found = nearest(lambda rows: words[rows] @ others.T, (len(words), len(others)), CSLS_NEIGHBOURS)
    return found.similarities.mean(axis=1)


def csls_neighbours(
    words: np.ndarray, others: np.ndarray, other_hubness: np.ndarray, k: int = 1
) -> Neighbours:
    """Conneau et al. (2018): CSLS(x, y) = 2 cos(x, y) - hubness(x) - hubness(y)."""
    columns, scores = nearest(
        lambda rows: 2 * words[rows] @ others.T - other_hubness, (len(words), len(others)), k
    )
    return Neighbours(columns, scores - hubness(words, others)[:, None])


def best_matches(source: np.ndarray, target: np.ndarray) -> Neighbours:
    source, target = unit(source), unit(target)
    return csls_neighbours(source, target, hubness(target, source))


def mean_csls(source: np.ndarray, target: np.ndarray) -> float:
    """The quality of an alignment, judged without a dictionary."""
    return float(best_matches(source, target).similarities.mean())


def closest_rotation(matrix: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(matrix)
    return left @ right


def principal_axes(table: np.ndarray) -> np.ndarray:
    """As columns, by falling variance."""
    return np.linalg.eigh(table.T @ table)[1][:, ::-1].copy()


def match_skews(source: np.ndarray, target: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A rotation of the source's leading axes that makes its third moments like the target's.

    Our extension. Both tables are in their principal axes, which leaves signs open and mixes axes
    of similar variance. The moments M[i, j, k] = mean(x_i x_j x_k) settle both: from guessed signs,
    R moves halfway to the rotation closest to the gradient of <M_source(R, R, R), M_target>.
    """
    n_axes = min(SKEW_AXES, source.shape[1])
    source_moments, target_moments = (
        np.einsum("ni,nj,nk->ijk", leading, leading, leading, optimize=True)
        for leading in (source[:, :n_axes], target[:, :n_axes])
    )
    # M[i, j, j] changes sign with axis i alone, so it hints at that axis's sign.
    hints = np.einsum("ijj,ijj->i", source_moments, target_moments)
    tries = []
    for doubt in np.linspace(0, 0.5, SKEW_TRIES):
        signs = np.where((hints >= 0) == (rng.random(n_axes) >= doubt), 1, -1)
        rotation = np.diag(signs).astype(source.dtype)
        for _ in range(SKEW_ITERATIONS):
            gradient = np.tensordot(
                rotation.T @ source_moments @ rotation, target_moments, ([1, 2], [1, 2])
            )
            # A whole step can overshoot for ever, even from the right answer.
            rotation = closest_rotation(rotation + 0.9 * closest_rotation(gradient))
        tries.append((float((gradient * rotation).sum()), rotation))
    whole = np.eye(source.shape[1], dtype=source.dtype)
    whole[:n_axes, :n_axes] = max(tries, key=lambda entry: entry[0])[1]
    return whole


def procrustes(source: np.ndarray, target: np.ndarray, encoders: list[np.ndarray]) -> np.ndarray:
    """The rotation that best joins mutual CSLS neighbours, found anew from each rotation's pairs.

    Our extension, after Conneau et al. (2018).
    """
    left, right = source @ encoders[0], target @ encoders[1]
    for _ in range(REFINEMENTS):
        forward = best_matches(left, right).columns[:, 0]
        backward = best_matches(right, left).columns[:, 0]
        mutual = backward[forward] == np.arange(len(source))
        rotation = closest_rotation(source[mutual].T @ target[forward[mutual]])
        left, right = source @ rotation, target
    return rotation
