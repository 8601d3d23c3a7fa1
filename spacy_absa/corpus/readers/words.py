"""Shared by the formats that count in space-separated words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..review import Aspect, CharRange, Review

SHORT_LABELS = {"pos": "positive", "neg": "negative", "neu": "neutral"}
_SIGNS: dict[str | None, str] = {"1": "positive", "-1": "negative", "0": "neutral"}
_CHINESE = re.compile("[\u3400-\u9fff]")


def word_offsets(text: str) -> list[CharRange]:
    return [match.span() for match in re.finditer(r"[^ ]+", text)]


def merge_opinions(aspects: Iterable[Aspect]) -> tuple[Aspect, ...]:
    """One aspect per span and polarity, with all its opinions, in text order."""
    merged: dict[tuple[int, int, str | None], set[CharRange] | None] = {}
    for aspect in aspects:
        key = (aspect.start, aspect.end, aspect.polarity)
        known = merged.get(key) or set()
        merged[key] = None if aspect.opinions is None else known | set(aspect.opinions)
    return tuple(
        Aspect(*key, None if opinions is None else tuple(sorted(opinions)))
        for key, opinions in sorted(merged.items(), key=lambda entry: entry[0][:2])
    )


def is_chinese(text: str) -> bool:
    """Whether Chinese characters outnumber the other words."""
    return len(_CHINESE.findall(text)) > len(re.findall("[A-Za-z]{2,}", text))


def join_words(words: Sequence[str]) -> tuple[str, list[CharRange]]:
    """The text of a tokenised sentence, and each word's place in it.

    Tokenised Chinese loses its spaces, which no real text has and no parser expects.
    """
    text = " ".join(words)
    places = word_offsets(text)
    if is_chinese(text):
        text = "".join(words)
        places = [(start - n, end - n) for n, (start, end) in enumerate(places)]
    return text, places


def name_labels(reviews: Sequence[Review]) -> list[Review]:
    """Spell out -1, 0 and 1. Without a -1 the numbers could mean anything, and are kept."""
    used = {aspect.polarity for review in reviews for aspect in review.aspects} - {None}
    if "-1" not in used or not used <= set(_SIGNS):
        return list(reviews)
    return [
        replace(r, aspects=tuple(replace(a, polarity=_SIGNS.get(a.polarity)) for a in r.aspects))
        for r in reviews
    ]
