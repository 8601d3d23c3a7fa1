"""The stretch of a review that shows one verdict."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..corpus.review import CharRange

MAX_QUOTE_CHARS = 280

_SENTENCE_END = re.compile(r"[.!?。]+[\"')]*\s+|\n+")
_NEGATION = re.compile(
    r"(?:\b(?:not|never|no|hardly|cannot)|n['’]t)(?: (?:very|so|too|that|as|really|the|an?|be))* $",
    re.IGNORECASE,
)

# What the words are ("text", "aspect" or "opinion"), and the words.
Part = tuple[str, str]


def split_marked(text: str, marks: Sequence[tuple[CharRange, str]]) -> list[Part]:
    """The text cut at the marks' edges. Where marks overlap, the first in the list wins."""
    inside = (edge for chars, _ in marks for edge in chars if 0 < edge < len(text))
    edges = sorted({0, len(text), *inside})
    return [
        (next((kind for (a, b), kind in marks if a <= start < b), "text"), text[start:end])
        for start, end in pairwise(edges)
    ]


def quote(text: str, aspect: CharRange, opinions: Sequence[CharRange]) -> list[Part]:
    """The aspect's sentence, shortened around it if need be, with its opinions marked."""
    reach = MAX_QUOTE_CHARS // 2
    floor, ceiling = max(aspect[0] - reach, 0), min(aspect[0] + reach, len(text))
    first = min([aspect[0], *(start for start, _ in opinions if start >= floor)])
    last = max([min(aspect[1], ceiling), *(end for _, end in opinions if end <= ceiling)])
    before = [match.end() for match in _SENTENCE_END.finditer(text, floor, first)]
    after = _SENTENCE_END.search(text, last, ceiling)
    start, end = before[-1] if before else floor, after.end() if after else ceiling
    if cut_start := not before and floor > 0:
        start = max(text.find(" ", floor, first) + 1, floor)
    if cut_end := not after and ceiling < len(text):
        end = max(text.rfind(" ", last, ceiling), last)
    marks = [(aspect, "aspect"), *((chars, "opinion") for chars in opinions)]
    shifted = [((a - start, b - start), kind) for (a, b), kind in marks]
    parts = split_marked(text[start:end].rstrip(), shifted)
    return [("text", "… ")] * cut_start + parts + [("text", " …")] * cut_end


def nearby_opinions(
    text: str, aspect: CharRange, opinions: Sequence[CharRange]
) -> tuple[CharRange, ...]:
    """Those in the aspect's own sentence if it has any: the others are usually about another."""
    own = [o for o in opinions if not _SENTENCE_END.search(text, *sorted((o[0], aspect[0])))]
    return tuple(own or opinions)


def opinion_words(text: str, opinion: CharRange) -> str:
    """The opinion in lower case, with the negation that precedes it: "not good"."""
    start, end = opinion
    negated = _NEGATION.search(text, max(start - 30, 0), start)
    words = " ".join(text[start:end].casefold().split())
    return "not " * bool(negated) + re.sub(r"^n['’]?t\b", "not", words)
