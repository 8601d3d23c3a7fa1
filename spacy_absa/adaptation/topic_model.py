"""ProToDoG's topic model: one topic per domain, over the words of the harvested glosses."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

WORD_SMOOTHING = 0.01
GLOSS_SMOOTHING = 0.1
SWEEPS = 20


class Gloss(NamedTuple):
    """Content words, and the topics that they were harvested for, the likeliest first."""

    words: Sequence[str]
    topics: Sequence[int]


class TopicModel:
    """phi(w, d) = (count(w, d) + b) / (count(d) + V b).

    A word that was harvested for one topic is fixed to it. Each use of a shared word is assigned to
    one of its topics by collapsed Gibbs sampling, with a gloss as the document.
    """

    def __init__(self, glosses: Sequence[Gloss], n_topics: int, seed: int = 0) -> None:
        self._counts: dict[str, list[int]] = defaultdict(lambda: [0] * n_topics)
        self._totals = [0] * n_topics
        allowed: dict[str, set[int]] = defaultdict(set)
        for gloss in glosses:
            for word in gloss.words:
                allowed[word].update(gloss.topics)
                self._count(word, gloss.topics[0], 1)
        self._all_smoothing = WORD_SMOOTHING * len(allowed)
        shared = {word: sorted(topics) for word, topics in allowed.items() if len(topics) > 1}
        assignments = [[gloss.topics[0]] * len(gloss.words) for gloss in glosses]
        rng = random.Random(seed)
        for _ in range(SWEEPS):
            for gloss, assigned in zip(glosses, assignments, strict=True):
                self._resample(gloss.words, assigned, shared, rng)

    def _resample(
        self,
        words: Sequence[str],
        assigned: list[int],
        shared: dict[str, list[int]],
        rng: random.Random,
    ) -> None:
        in_gloss = Counter(assigned)
        for position, word in enumerate(words):
            if topics := shared.get(word):
                self._count(word, assigned[position], -1)
                in_gloss[assigned[position]] -= 1
                weights = [self.phi(word, d) * (in_gloss[d] + GLOSS_SMOOTHING) for d in topics]
                assigned[position] = rng.choices(topics, weights)[0]
                self._count(word, assigned[position], 1)
                in_gloss[assigned[position]] += 1

    def _count(self, word: str, topic: int, change: int) -> None:
        self._counts[word][topic] += change
        self._totals[topic] += change

    def phi(self, word: str, topic: int) -> float:
        count = self._counts[word][topic]
        return (count + WORD_SMOOTHING) / (self._totals[topic] + self._all_smoothing)

    def scores(self, words: Iterable[str]) -> list[float]:
        """Ours: for each topic, the words' mean of phi normalised across the topics."""
        phis = [[self.phi(word, topic) for topic in range(len(self._totals))] for word in words]
        return [
            sum(own[topic] / sum(own) for own in phis) / max(len(phis), 1)
            for topic in range(len(self._totals))
        ]
