"""Carrying document sentiment from a labelled domain to an unlabelled one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..errors import AbsaError
from .labels import Coding
from .similarities import SIMILARITIES, Domains
from .smoothing import Graph, build_graph, optim, rank

METHODS = ("none", "optim", "rank")
MAX_DOCUMENTS = 500_000
MAX_LINKS = 100_000_000


@dataclass(frozen=True)
class Settings:
    """Each target document links to `k` source documents and `k_unlabelled` target documents.

    alpha: OPTIM's weight of the neighbours against the first guess.
    beta: OPTIM's weight of a target neighbour against a source neighbour.
    gamma: RANK's share of the source neighbours.
    balance: whether RANK rescales its scores as if the classes were equally common.
    """

    k: int = 50
    k_unlabelled: int = 10
    alpha: float = 10.0
    beta: float = 5.0
    gamma: float = 0.5
    balance: bool = True

    def __post_init__(self) -> None:
        weights_fit = all(0 <= weight < math.inf for weight in (self.alpha, self.beta))
        if self.k < 1 or self.k_unlabelled < 0 or not weights_fit or not 0 <= self.gamma <= 1:
            raise AbsaError(
                "k must be at least 1, k_unlabelled, alpha and beta at least 0, and gamma from 0 "
                f"to 1: {self}."
            )


# Chosen on two domain pairs by benchmarks/propagation.py.
DEFAULTS = {
    "encoder": Settings(k=10, k_unlabelled=50, alpha=3, beta=0.2, gamma=0.3),
    "sentiment-words": Settings(k=200, k_unlabelled=10, alpha=30, beta=25, gamma=0.7),
    "positive-words": Settings(k=10, k_unlabelled=50, alpha=30, beta=1, gamma=0.1),
    "positive-sentences": Settings(k=200, k_unlabelled=50, alpha=1, beta=5, gamma=0.7),
}


class Propagated(NamedTuple):
    """For each target document, its label, and its unrounded rating or its class's support."""

    labels: list[Any]
    scores: list[float]


def propagate(
    source: Sequence[str],
    labels: Sequence[Any],
    target: Sequence[str],
    *,
    method: str = "optim",
    similarity: str = "encoder",
    **settings: Any,
) -> Propagated:
    """Label the `target` texts. The method "none" gives the first guess of a source-only model.

    `labels` are classes or numeric ratings. `settings` replace fields of the similarity's
    `Settings`.
    """
    if method not in METHODS or similarity not in SIMILARITIES:
        raise AbsaError(
            f"The method must be one of {', '.join(METHODS)} and the similarity one of "
            f"{', '.join(SIMILARITIES)}, not {method!r} and {similarity!r}."
        )
    chosen = replace(DEFAULTS[similarity], **settings)
    source, labels, target = list(source), list(labels), list(target)
    _check(source, labels, target, chosen)
    domains = Domains(source, Coding(labels), target)
    f = domains.first_guess
    if method != "none":
        vectors, n = SIMILARITIES[similarity](domains), len(source)
        graph = build_graph(vectors[:n], vectors[n:], chosen.k, chosen.k_unlabelled)
        f = smooth(graph, domains, method, chosen)
    return Propagated(*domains.coding.decode(f))


def smooth(graph: Graph, domains: Domains, method: str, settings: Settings) -> np.ndarray:
    y, y0 = domains.coding.y, domains.first_guess
    if method == "optim":
        return optim(graph, y, y0, alpha=settings.alpha, beta=settings.beta)
    return rank(graph, y, y0, gamma=settings.gamma, balance=settings.balance)


def _check(source: list[str], labels: list[Any], target: list[str], settings: Settings) -> None:
    if len(source) != len(labels):
        raise AbsaError(f"There are {len(source)} source documents but {len(labels)} labels.")
    if len(source) + len(target) > MAX_DOCUMENTS:
        raise AbsaError(f"The limit is {MAX_DOCUMENTS:,} documents in all. Split the target.")
    links = min(settings.k, len(source)) + min(settings.k_unlabelled, len(target))
    if len(target) * links > MAX_LINKS:
        raise AbsaError(f"The graph can have at most {MAX_LINKS:,} links. Use fewer neighbours.")
    for side, texts in (("source", source), ("target", target)):
        if not texts:
            raise AbsaError(f"The {side} has no documents.")
        empty = [
            n for n, text in enumerate(texts, 1) if not (isinstance(text, str) and text.strip())
        ]
        if empty:
            raise AbsaError(
                f"Document {empty[0]} of the {side} is empty ({len(empty)} in all). Remove the "
                "empty documents, or give the command --skip-empty."
            )
