"""ASTE triplets: `words####[([aspect indices], [opinion indices], 'POS')]`, and DMASTE's."""

import json
import re
from collections.abc import Iterator

from ..review import Aspect, CharRange, Review
from .source import IMPLICIT_NOTE, BadRecord, Source
from .spans import make_review
from .words import SHORT_LABELS, word_offsets

_LINE = re.compile(r"(.*?)####\s*(\[.*?\])\s*(?:####.*)?")
_INDICES = r"\s*(\[\s*(?:-1|0|[1-9]\d{0,8})(?:\s*,\s*(?:-1|0|[1-9]\d{0,8}))*\s*\]|\[\])\s*,"
_TRIPLET = re.compile(rf"""[(\[]{_INDICES}{_INDICES}\s*['"]([^'"]+)['"]\s*[)\]]""", re.ASCII)


def recognises(source: Source) -> bool:
    return any(re.search(r"####\s*\[", line) for line in source.opening)


def read(source: Source) -> Iterator[Review]:
    for number, line in source.lines:
        with source.record(number):
            yield _review(source, line)


def _review(source: Source, line: str) -> Review:
    match = _LINE.fullmatch(line)
    if not match or _TRIPLET.sub("", match[2][1:-1]).strip(", "):
        raise BadRecord("expected text####[([aspect indices], [opinion indices], 'POS'), ...]")
    words, aspects = word_offsets(match[1]), []
    for aspect, opinion, tag in _TRIPLET.findall(match[2]):
        if not (span := _span(words, aspect)):
            source.notes[IMPLICIT_NOTE] += 1
            continue
        linked = _span(words, opinion)
        polarity = SHORT_LABELS.get(tag.lower(), tag.lower())
        aspects.append(Aspect(*span, polarity, (linked,) if linked else ()))
    return make_review(match[1], aspects, "opinions")


def _span(words: list[CharRange], listed: str) -> CharRange | None:
    """ASTE lists every word, and DMASTE the first and the last. -1 stands for no word."""
    indices = json.loads(listed)
    if set(indices) <= {-1}:
        return None
    if not 0 <= indices[0] <= indices[-1] < len(words):
        raise BadRecord(f"{listed} are not rising indices, from 0, into {len(words)} words.")
    return words[indices[0]][0], words[indices[-1]][1]
