"""Changing a review's text while its labels stay on their words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from .review import CharRange, Review

# Characters start:end become the string.
Edit = tuple[int, int, str]

_SENTENCE = re.compile(r"\S.*?(?:[.!?]+(?=\s)|$)\s*", re.DOTALL)


def edit(review: Review, edits: Iterable[Edit]) -> Review:
    """Apply edits that do not overlap. A span whose text is all deleted is dropped."""
    ordered = sorted(edits)
    parts, position = [], 0
    for start, end, new in ordered:
        parts += [review.text[position:start], new]
        position = end
    text = "".join([*parts, review.text[position:]])

    def moved(spans: Iterable[CharRange] | None) -> tuple[CharRange, ...] | None:
        if spans is None:
            return None
        shifted = (_move(span, ordered) for span in spans)
        return tuple((start, end) for start, end in shifted if text[start:end].strip())

    aspects = tuple(
        replace(aspect, start=start, end=end, opinions=moved(aspect.opinions))
        for aspect in review.aspects
        for start, end in moved([aspect.chars]) or ()
    )
    return replace(review, text=text, aspects=aspects, opinion_terms=moved(review.opinion_terms))


def _move(span: CharRange, edits: Sequence[Edit]) -> CharRange:
    """An insertion at the span's edge stays outside it; a replacement of its text stays inside."""
    first, last = span
    for start, end, new in edits:
        growth = len(new) - (end - start)
        if end <= span[0]:
            first += growth
        elif start < span[0]:
            first += start - span[0]
        if start < span[1]:
            last += growth + max(end - span[1], 0)
    return first, last


def substitute(review: Review, pattern: str | re.Pattern[str], new: str) -> Review:
    return edit(review, [(*match.span(), new) for match in re.finditer(pattern, review.text)])


def join(first: Review, separator: str, second: Review) -> Review:
    """Two reviews of one convention as one text."""
    shifted = edit(second, [(0, 0, first.text + separator)])
    return Review(
        shifted.text,
        first.aspects + shifted.aspects,
        first.complete and second.complete,
        first.scope,
    )


def sentences(text: str) -> Iterator[re.Match[str]]:
    return _SENTENCE.finditer(text)


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text.lower())


def fingerprints(reviews: Iterable[Review]) -> set[str]:
    """Of each review and each of its sentences."""
    texts = (chain([r.text], (s.group() for s in sentences(r.text))) for r in reviews)
    return set(map(fingerprint, chain.from_iterable(texts))) - {""}


def without(reviews: Iterable[Review], held_out: set[str]) -> list[Review]:
    """The reviews with every sentence cut out whose fingerprint is held out."""
    kept = []
    for review in reviews:
        if fingerprint(review.text) not in held_out:
            leaks = [s for s in sentences(review.text) if fingerprint(s.group()) in held_out]
            rest = edit(review, [(*leak.span(), "") for leak in leaks]) if leaks else review
            if fingerprint(rest.text):
                kept.append(rest)
    return kept
