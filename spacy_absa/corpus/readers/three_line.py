"""Three lines per aspect: the text with `$T$` in its place, the aspect, and the label."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..review import Aspect, Review
from .source import BadRecord, Source
from .spans import checked_text, label
from .words import is_chinese, name_labels

_SLOT = re.compile(r"\$T\$", re.IGNORECASE)


def recognises(source: Source) -> bool:
    return any(_SLOT.search(line) for line in source.opening)


def read(source: Source) -> list[Review]:
    """Such files need not list every aspect, so they teach polarity only."""
    reviews: list[Review] = []
    for number, lines in _blocks(source):
        with source.record(number):
            text, aspect = _case(source, lines)
            last = reviews[-1] if reviews and reviews[-1].text == text else None
            if last and all(aspect.chars != other.chars for other in last.aspects):
                aspects = sorted((*last.aspects, aspect), key=lambda entry: entry.chars)
                reviews[-1] = replace(last, aspects=tuple(aspects))
            else:
                reviews.append(Review(text, (aspect,), complete=False))
    return name_labels(reviews)


def _blocks(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each starts at a `$T$`, so that one missing line does not shift all the rest."""
    first, block = 0, list[str]()
    for number, line in source.lines:
        if block and (len(block) == 3 or _SLOT.search(line)):
            yield first, block
            block = []
        first = first if block else number
        block.append(line.strip())
    if block:
        yield first, block


def _case(source: Source, lines: list[str]) -> tuple[str, Aspect]:
    if len(lines) != 3 or not _SLOT.search(lines[0]):
        raise BadRecord("expected three lines: a text with $T$, the aspect and its label.")
    template, term, polarity = lines
    if is_chinese(template + term):
        template, term = template.replace(" ", ""), term.replace(" ", "")
    parts = _SLOT.split(template)
    if len(parts) > 2:
        source.notes["texts with several $T$, of which the first is judged"] += 1
    start = len(parts[0])
    return checked_text(term.join(parts)), Aspect(start, start + len(term), label(polarity))
