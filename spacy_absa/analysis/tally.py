"""What the reviews say about one topic, and how sure the counts allow us to be."""

import heapq
import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..corpus.review import CharRange
from .quotes import Part, opinion_words, quote
from .stance import Stance
from .terms import bare

MAX_QUOTES = 12

_Z_95 = 1.96
# Up to 500 topics are tested at once. This keeps the chance of any false alarm near 5%.
_Z_TREND = 3.9
_CONFIDENT = 0.75
_MAX_OPINION_CHARS = 30
_FILLER = re.compile(r"(?:(?:is|was|are|were|be|the|a|an|very|so|too|really|not|n't|and|it)\b|\W)*")


@dataclass(frozen=True, slots=True)
class Mention:
    chars: CharRange
    opinions: tuple[CharRange, ...]
    stance: Stance
    score: float


@dataclass(frozen=True, slots=True)
class Source:
    """A review. `label` tells a reader where to find it."""

    text: str
    label: str
    period: int | None


@dataclass
class Side:
    """The reviews that take one stance on the topic."""

    reviews: int = 0
    by_period: Counter[int] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)
    _sample: list[tuple[tuple[bool, bool, int], str, list[Part]]] = field(default_factory=list)

    @property
    def quotes(self) -> list[tuple[str, list[Part]]]:
        """An arbitrary but repeatable sample, confident verdicts with opinion words first."""
        unique: dict[tuple[Part, ...], str] = {}
        for _, label, parts in sorted(self._sample, reverse=True):
            unique.setdefault(tuple(parts), label)
        return [(label, list(parts)) for parts, label in unique.items()]

    def add(self, source: Source, mentions: Sequence[Mention]) -> None:
        self.reviews += 1
        if source.period is not None:
            self.by_period[source.period] += 1
        words = (opinion_words(source.text, chars) for m in mentions for chars in m.opinions)
        self.words.update(filter(_is_telling, dict.fromkeys(words)))
        best = max(mentions, key=lambda mention: mention.score)
        lot = zlib.crc32(f"{best.chars}{source.label}".encode(errors="replace"))
        rank = best.score >= _CONFIDENT, bool(best.opinions), lot
        if len(self._sample) < MAX_QUOTES or rank > self._sample[0][0]:
            push = heapq.heappush if len(self._sample) < MAX_QUOTES else heapq.heapreplace
            push(self._sample, (rank, source.label, quote(source.text, best.chars, best.opinions)))


@dataclass
class Tally:
    """Counts reviews, not mentions. One that both praises and complains is on both sides."""

    name: str = ""
    reviews: int = 0
    wordings: Counter[str] = field(default_factory=Counter)
    sides: tuple[Side, ...] = field(default_factory=lambda: tuple(Side() for _ in Stance))

    def add(self, source: Source, mentions: Sequence[Mention]) -> None:
        self.reviews += 1
        self.wordings.update([*dict.fromkeys(bare(source.text[slice(*m.chars)]) for m in mentions)])
        stances = {mention.stance for mention in mentions}
        for stance in stances - {Stance.NEUTRAL} or stances:
            self.sides[stance].add(source, [m for m in mentions if m.stance == stance])

    @property
    def praise(self) -> int:
        return self.sides[Stance.PRAISE].reviews

    @property
    def complaints(self) -> int:
        return self.sides[Stance.COMPLAINT].reviews

    @property
    def neutral(self) -> int:
        return self.sides[Stance.NEUTRAL].reviews

    @property
    def share(self) -> float | None:
        """Praise among praise and complaints."""
        return self.praise / n if (n := self.praise + self.complaints) else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `share`."""
        n, z2 = self.praise + self.complaints, _Z_95**2
        centre = (self.praise + z2 / 2) / (n + z2)
        margin = _Z_95 * math.sqrt(self.praise * self.complaints / max(n, 1) + z2 / 4) / (n + z2)
        return max(centre - margin, 0.0), min(centre + margin, 1.0)

    def said(self, stance: Stance, n: int) -> list[tuple[str, int]]:
        """The side's commonest opinion words, without those that belong more to the other."""
        other = self.sides[Stance.COMPLAINT if stance == Stance.PRAISE else Stance.PRAISE].words
        words = self.sides[stance].words.most_common()
        return [(word, count) for word, count in words if count >= other[word]][:n]

    def weight(self, stance: Stance) -> float:
        """The side's reviews times the least share of the opinions that it can be said to have."""
        low, high = self.interval
        return self.praise * low if stance == Stance.PRAISE else self.complaints * (1 - high)

    def complaint_trend(self, totals: Sequence[int]) -> tuple[float, float] | None:
        """The share of reviews that complain before and from `midpoint`, if it clearly differs."""
        middle, complaints = midpoint(totals), self.sides[Stance.COMPLAINT].by_period
        n_early, n_late = sum(totals[:middle]), sum(totals[middle:])
        late = sum(count for period, count in complaints.items() if period >= middle)
        if not n_early or not n_late or complaints.total() < 10:
            return None
        rates = (complaints.total() - late) / n_early, late / n_late
        pooled = complaints.total() / (n_early + n_late)
        error = math.sqrt(pooled * (1 - pooled) * (1 / n_early + 1 / n_late))
        return rates if abs(rates[1] - rates[0]) > _Z_TREND * error else None


def _is_telling(opinion: str) -> bool:
    return len(opinion) <= _MAX_OPINION_CHARS and not _FILLER.fullmatch(opinion)


def midpoint(totals: Sequence[int]) -> int:
    """The period before which about half of the reviews lie."""
    half = sum(totals) / 2
    return min(range(len(totals)), key=lambda n: abs(sum(totals[:n]) - half), default=0)
