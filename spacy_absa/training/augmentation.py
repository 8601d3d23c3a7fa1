"""New training texts made from existing ones, with labels that follow the change."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..corpus.editing import edit, join, substitute
from ..corpus.review import CharRange, Review

_OPPOSITE = {"positive": "negative", "negative": "positive"}
_COPULA = r"\b(?:is|was|are|were)"
_DEGREE = r"(?: (?:very|really|so|quite|too|that))?"
_ENDS_IN_COPULA = re.compile(rf"({_COPULA}){_DEGREE} $")
_NEGATOR = re.compile(r"\b(?:not|no|never|nothing|hardly)\b|n't", re.IGNORECASE)
_EMOJI = "👍👎😍😡😊😞🙄🔥❤✨😂🤔⭐"
_CONNECTIVES = (", but ", " but ", ", and ", " and ", ", ", "; ", ", although ", ", however ")
_MAX_CLAUSE_CHARS = 80


class Augmenter:
    """Varies the reviews of one data set, drawing clauses and words only from that set."""

    def __init__(self, reviews: Sequence[Review], seed: int = 0) -> None:
        self._reviews = reviews
        self._random = random.Random(seed)
        short = [r for r in reviews if len(r.text) <= _MAX_CLAUSE_CHARS]
        self._clauses = [r for r in short if r.aspects] or short or reviews
        self._terms = [r.text[a.start : a.end] for r in reviews for a in r.aspects]
        counts = Counter(
            (polarity, review.text[start:end].lower())
            for review in reviews
            for (start, end), polarity in _predicates(review)
            if review.text[start:end].isalpha()
        )
        self._adjectives = {
            polarity: [
                word
                for (own, word), n in counts.items()
                if own == polarity and n > 3 * counts[opposite, word]
            ]
            for polarity, opposite in _OPPOSITE.items()
        }

    def sample(self, n: int) -> Iterator[Review]:
        """`n` reviews, each changed in at least one way."""
        changes = [
            (0.5, self._reverse),
            (0.15, self._swap_aspect),
            (0.3, self._add_clause),
            (0.1, self._add_clause),
            (0.25, self._add_sentence),
            (0.03, self._run_on),
            (0.2, self._recase),
            (0.15, self._drop_punctuation),
            (0.06, self._add_emoji),
        ]
        for _ in range(n):
            review = original = self._random.choice(self._reviews)
            while review.text == original.text:
                for chance, change in changes:
                    if self._random.random() < chance:
                        review = change(review)
            yield review

    def _reverse(self, review: Review) -> Review:
        """Negate an opinion, or swap it for one of the other polarity."""
        negation = self._random.choice((" not", "n't"))
        if not review.aspects and not review.complete:
            # Unlabelled text has no verdict to keep right: a teacher reads the result.
            copulas = list(re.finditer(rf"{_COPULA}(?= (?!not\b))", review.text))
            if not copulas or self._random.random() < 0.5:
                return review
            position = self._random.choice(copulas).end()
            return edit(review, [(position, position, negation)])
        if not (predicates := _predicates(review)):
            return review
        (start, end), polarity = self._random.choice(predicates)
        opposite = _OPPOSITE[polarity]
        own = ((start, end),)
        if self._adjectives[opposite] and self._random.random() < 0.5:
            change, opinions = (start, end, self._random.choice(self._adjectives[opposite])), own
        else:
            copula = _ENDS_IN_COPULA.search(review.text, 0, start)
            assert copula is not None
            # The negation becomes part of the opinion, as it is in the labelled sets.
            first = copula.end(1) + negation.startswith(" ")
            change = (first, end, f"{negation.strip()}{review.text[copula.end(1) : end]}")
            opinions = ((first, end),)
        aspects = tuple(
            replace(a, polarity=opposite, opinions=opinions) if a.opinions == own else a
            for a in review.aspects
        )
        return edit(replace(review, aspects=aspects), [change])

    def _swap_aspect(self, review: Review) -> Review:
        if not review.aspects:
            return review
        aspect = self._random.choice(review.aspects)
        return edit(review, [(*aspect.chars, self._random.choice(self._terms))])

    def _add_clause(self, review: Review) -> Review:
        clause = self._reverse(self._random.choice(self._clauses))
        first, second = (review, clause) if self._random.random() < 0.7 else (clause, review)
        if re.match(r"[A-Z][a-z]", second.text):
            second = edit(second, [(0, 1, second.text[0].lower())])
        return join(substitute(first, r"[\s.!?]+$", ""), self._random.choice(_CONNECTIVES), second)

    def _add_sentence(self, review: Review) -> Review:
        separator = self._random.choices((" ", "  ", "\n"), (8, 1, 1))[0]
        return join(review, separator, self._random.choice(self._reviews))

    def _run_on(self, review: Review) -> Review:
        for _ in range(self._random.randint(2, 6)):
            separator = self._random.choice((" ", " and "))
            review = join(review, separator, self._random.choice(self._clauses))
        return self._recase(self._drop_punctuation(review))

    def _recase(self, review: Review) -> Review:
        text = self._random.choices((str.lower, str.upper, str.title), (6, 3, 1))[0](review.text)
        return replace(review, text=text) if len(text) == len(review.text) else review

    def _drop_punctuation(self, review: Review) -> Review:
        return substitute(review, r"(?<=\w)[.,!?;]+(?=\s|$)", "")

    def _add_emoji(self, review: Review) -> Review:
        places = [match.start() for match in re.finditer(r"[.,!?] |$", review.text)]
        position = self._random.choice(places)
        emoji = self._random.choice(("", " ")) + self._random.choice(_EMOJI)
        return edit(review, [(position, position, emoji)])


def _predicates(review: Review) -> list[tuple[CharRange, str]]:
    """Opinions as in "X is good" that alone decide the verdict of every aspect they are about."""
    if _NEGATOR.search(review.text):
        return []
    found = []
    for aspect in review.aspects:
        if aspect.polarity in _OPPOSITE and aspect.opinions and len(aspect.opinions) == 1:
            opinion = aspect.opinions[0]
            sharing = [a for a in review.aspects if opinion in (a.opinions or ())]
            alone = all((a.polarity, a.opinions) == (aspect.polarity, (opinion,)) for a in sharing)
            if alone and _ENDS_IN_COPULA.search(review.text, 0, opinion[0]):
                found.append((opinion, aspect.polarity))
    return found
