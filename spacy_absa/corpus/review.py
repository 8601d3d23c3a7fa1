"""A text with its aspects, whether labelled by people or predicted."""

import re
from dataclasses import dataclass

# Code points, end exclusive.
CharRange = tuple[int, int]

# Span groups: judged aspects, and aspects that await a verdict.
ASPECTS = "aspects"
ASPECT_TERMS = "aspect_terms"

# What counts as an aspect: whatever an opinion is about, or every part or attribute named.
SCOPES = ("opinions", "mentions")

# For a review that is analysed or distilled on. The parser takes several kB a character.
MAX_REVIEW_CHARS = 100_000
# Half of a UTF-16 pair, which spaCy refuses.
SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Aspect:
    """`polarity` is None for a span without a usable verdict, such as SemEval's "conflict".

    `opinions` is None if opinion words were not labelled, and empty if there are none.
    """

    start: int
    end: int
    polarity: str | None = None
    opinions: tuple[CharRange, ...] | None = None
    scores: dict[str, float] | None = None

    @property
    def chars(self) -> CharRange:
        return self.start, self.end


@dataclass(frozen=True, slots=True)
class Review:
    """`complete` says that every aspect is marked, so that the text can teach finding them.

    `scope` is the convention that the labels follow, if their source names one. `opinion_terms`
    has all opinion words, for data that does not say which aspect each belongs to.
    """

    text: str
    aspects: tuple[Aspect, ...] = ()
    complete: bool = True
    scope: str | None = None
    opinion_terms: tuple[CharRange, ...] | None = None

    def all_opinions(self) -> set[CharRange] | None:
        """None if opinion words were not labelled."""
        if self.opinion_terms is not None:
            return set(self.opinion_terms)
        if not self.aspects or any(aspect.opinions is None for aspect in self.aspects):
            return None
        return {opinion for aspect in self.aspects for opinion in aspect.opinions or ()}
