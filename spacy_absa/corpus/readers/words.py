"""Shared by the formats that count in space-separated words."""

import re
from collections.abc import Iterable

from ..review import Aspect, CharRange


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
