"""Accuracy of OPTIM and RANK on the 12 pairs of Blitzer et al.'s (2007) review domains.

    python -m benchmarks.propagation [SIMILARITY ...]

Each similarity's setting is chosen on two pairs and then used for all of them.
"""

import re
import sys
from dataclasses import asdict, replace
from functools import cache
from itertools import permutations, product

import numpy as np
from sklearn.linear_model import LogisticRegression

from scripts.figures import Figures
from spacy_absa.adaptation.labels import Coding
from spacy_absa.adaptation.propagation import DEFAULTS, Settings, smooth
from spacy_absa.adaptation.similarities import SIMILARITIES, Domains, embed, without_domain
from spacy_absa.adaptation.smoothing import Graph, Vectors, build_graph

from .files import data_folder, save

Pair = tuple[str, str]

DOMAINS = ("books", "dvd", "electronics", "kitchen")
PAIRS = [(source, target) for source, target in permutations(DOMAINS, 2)]
CHOICE_PAIRS = [("books", "kitchen"), ("electronics", "dvd")]
GRID = {
    "optim": [{"alpha": a, "beta": b} for a, b in product([1, 3, 10, 30], [0.2, 1, 5, 25])],
    "rank": [{"gamma": gamma} for gamma in (0.1, 0.3, 0.5, 0.7, 0.9)],
}
NEIGHBOURS = list(product([10, 50, 200], [10, 50]))


@cache
def reviews(domain: str) -> tuple[list[str], list[str]]:
    texts, labels = [], []
    for label in ("negative", "positive"):
        content = (data_folder("blitzer") / domain / f"{label}.parsed").read_text("utf-8")
        own = re.findall(r"<review>(.*?)</review>", content, re.DOTALL)
        texts += [text.strip() for text in own]
        labels += [label] * len(own)
    return texts, labels


@cache
def domains(pair: Pair) -> Domains:
    texts, labels = reviews(pair[0])
    return Domains(texts, Coding(labels), reviews(pair[1])[0])


@cache
def embeddings(domain: str) -> np.ndarray:
    return embed(reviews(domain)[0])


@cache
def vectors(pair: Pair, similarity: str) -> tuple[Vectors, Vectors]:
    n = domains(pair).n_source
    if similarity == "encoder":
        both = without_domain(np.vstack([embeddings(domain) for domain in pair]), n)
    else:
        both = SIMILARITIES[similarity](domains(pair))
    return both[:n], both[n:]


@cache
def graph(pair: Pair, similarity: str, k: int, k_unlabelled: int) -> Graph:
    return build_graph(*vectors(pair, similarity), k, k_unlabelled)


def accuracy(pair: Pair, f: np.ndarray) -> float:
    predicted, _ = domains(pair).coding.decode(f)
    return 100 * float(np.mean(np.array(predicted) == reviews(pair[1])[1]))


def smoothed(pair: Pair, similarity: str, method: str, settings: Settings) -> float:
    links = graph(pair, similarity, settings.k, settings.k_unlabelled)
    return accuracy(pair, smooth(links, domains(pair), method, settings))


def choose(similarity: str) -> Settings:
    """The neighbour counts serve both methods, so the sum of their accuracies decides."""

    def total(settings: Settings, *methods: str) -> float:
        return sum(smoothed(p, similarity, m, settings) for p in CHOICE_PAIRS for m in methods)

    candidates = []
    for k, k_unlabelled in NEIGHBOURS:
        settings = Settings(k, k_unlabelled)
        for method, grid in GRID.items():
            tried = [replace(settings, **values) for values in grid]  # type: ignore[arg-type]
            settings = tried[int(np.argmax([total(own, method) for own in tried]))]
        candidates.append(settings)
    return max(candidates, key=lambda settings: total(settings, *GRID))


def encoder_alone(pair: Pair) -> float:
    """What the encoder knows without any graph: a linear model on the same vectors."""
    source, target = vectors(pair, "encoder")
    model = LogisticRegression(max_iter=1000).fit(source, reviews(pair[0])[1])
    return 100 * model.score(target, reviews(pair[1])[1])


def summary(accuracies: list[float]) -> dict[str, float]:
    by_pair = dict(zip(PAIRS, accuracies, strict=True))
    figures = {f"{source}-{target}": value for (source, target), value in by_pair.items()}
    figures["mean"] = float(np.mean(accuracies))
    figures["mean_of_other_ten"] = float(
        np.mean([by_pair[p] for p in PAIRS if p not in CHOICE_PAIRS])
    )
    return {name: round(value, 1) for name, value in figures.items()}


def main(*similarities: str) -> None:
    figures: Figures = {"none": summary([accuracy(p, domains(p).first_guess) for p in PAIRS])}
    for similarity in similarities or SIMILARITIES:
        settings = choose(similarity)
        if settings != DEFAULTS[similarity]:
            print(f"The package's default for {similarity} differs from the chosen {settings}")
        figures[f"{similarity} settings"] = asdict(settings)
        for method in GRID:
            accuracies = [smoothed(pair, similarity, method, settings) for pair in PAIRS]
            figures[f"{similarity} {method}"] = summary(accuracies)
        if similarity == "encoder":
            figures["encoder, no graph"] = summary([encoder_alone(pair) for pair in PAIRS])
    save("propagation", figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
