"""The project's one scorer. Spans match only on exactly the same characters."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field

import numpy as np

from .review import Aspect, CharRange, Review

CALIBRATION_BINS = 10


@dataclass
class Counts:
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, gold: Set[object], predicted: Set[object]) -> None:
        self.correct += len(gold & predicted)
        self.predicted += len(predicted)
        self.gold += len(gold)

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.predicted + self.gold, 1)


@dataclass
class JudgedScores:
    """Polarity given the gold spans. `confusion` counts (gold, predicted) pairs."""

    confusion: Counter[tuple[str, str]]
    calibration_error: float

    @property
    def accuracy(self) -> float:
        right = sum(n for (gold, predicted), n in self.confusion.items() if gold == predicted)
        return right / max(self.confusion.total(), 1)

    @property
    def per_label(self) -> dict[str, Counts]:
        counts: dict[str, Counts] = {}
        for (gold, predicted), n in self.confusion.items():
            counts.setdefault(gold, Counts()).gold += n
            counts.setdefault(predicted, Counts()).predicted += n
            counts[gold].correct += n * (gold == predicted)
        return dict(sorted(counts.items()))

    @property
    def macro_f1(self) -> float:
        """The mean over the labels that occur in the gold data."""
        scores = [counts.f1 for counts in self.per_label.values() if counts.gold]
        return sum(scores) / max(len(scores), 1)


@dataclass
class FoundScores:
    """Finding aspects in raw text: spans; spans with polarity; and with an opinion span too."""

    spans: Counts = field(default_factory=Counts)
    end_to_end: Counts = field(default_factory=Counts)
    triplets: Counts = field(default_factory=Counts)
    per_label: dict[str, Counts] = field(default_factory=dict)


def score_judged(reviews: Iterable[Review], judged: Iterable[Sequence[Aspect]]) -> JudgedScores:
    """`judged` has one verdict for each gold aspect. Those without a gold polarity are skipped."""
    confusion: Counter[tuple[str, str]] = Counter()
    confidences, hits = [], []
    for review, verdicts in zip(reviews, judged, strict=True):
        for gold, verdict in zip(review.aspects, verdicts, strict=True):
            if gold.polarity is not None:
                confusion[gold.polarity, verdict.polarity or ""] += 1
                if verdict.scores:
                    confidences.append(max(verdict.scores.values()))
                    hits.append(gold.polarity == verdict.polarity)
    return JudgedScores(confusion, _calibration_error(np.array(confidences), np.array(hits)))


def _calibration_error(confidences: np.ndarray, hits: np.ndarray) -> float:
    """The gap between confidence and accuracy, averaged over equal-width bins by their size."""
    bins = np.minimum(confidences * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidences - hits)).sum() / max(len(hits), 1))


def score_found(reviews: Iterable[Review], found: Iterable[Sequence[Aspect]]) -> FoundScores:
    """A gold span without a polarity counts as a span; a verdict on it counts neither way."""
    scores = FoundScores()
    for review, aspects in zip(reviews, found, strict=True):
        scores.spans.add({a.chars for a in review.aspects}, {a.chars for a in aspects})
        gold = [aspect for aspect in review.aspects if aspect.polarity is not None]
        undecided = {a.chars for a in review.aspects} - {a.chars for a in gold}
        predicted = [a for a in aspects if a.chars not in undecided and a.polarity is not None]
        scores.end_to_end.add(_verdicts(gold), _verdicts(predicted))
        for label in {aspect.polarity or "" for aspect in (*gold, *predicted)}:
            counts = scores.per_label.setdefault(label, Counts())
            counts.add(_verdicts(gold, label), _verdicts(predicted, label))
        if all(aspect.opinions is not None for aspect in gold):
            scores.triplets.add(_triplets(gold), _triplets(predicted))
    return scores


def score_opinion_terms(reviews: Iterable[Review], found: Iterable[Iterable[CharRange]]) -> Counts:
    counts = Counts()
    for review, terms in zip(reviews, found, strict=True):
        if (gold := review.all_opinions()) is not None:
            counts.add(gold, set(terms))
    return counts


def _verdicts(aspects: Iterable[Aspect], label: str | None = None) -> set[object]:
    return {(a.chars, a.polarity) for a in aspects if label in (None, a.polarity)}


def _triplets(aspects: Iterable[Aspect]) -> set[object]:
    return {(a.chars, opinion, a.polarity) for a in aspects for opinion in a.opinions or ()}
