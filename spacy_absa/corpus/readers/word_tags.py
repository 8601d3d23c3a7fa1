"""`text####word=TAG word=TAG`, with tags such as `O`, `T-POS`, `B-NEG` and `I-NEG`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..review import Aspect, Review
from .source import BadRecord, Source
from .spans import make_review
from .words import SHORT_LABELS, join_words

_TAGGED = re.compile(r"(.*)=(?:O|([TBIES])-(\S+))", re.IGNORECASE)


def recognises(source: Source) -> bool:
    lines = (line for line in source.opening if "####" in line)
    return any(_TAGGED.fullmatch(line.split()[-1]) for line in lines)


def read(source: Source) -> Iterator[Review]:
    """The text is made of the tagged words: the one before `####` often differs from them."""
    for number, line in source.lines:
        with source.record(number):
            yield _review(line)


def _review(line: str) -> Review:
    fields = [field for field in line.partition("####")[2].split() if field != "=O"]
    if not fields:
        raise BadRecord("expected text####word=TAG word=TAG ...")
    tagged = []
    for field in fields:
        if not (match := _TAGGED.fullmatch(field)) or not match[1].strip():
            raise BadRecord(f"{field[:60]!r} is not word=TAG, with a tag such as O or T-POS.")
        tagged.append((match[1], (match[2] or "").upper(), (match[3] or "").lower()))
    text, places = join_words([word for word, _, _ in tagged])
    aspects: list[Aspect] = []
    is_open = False
    for (_, position, tag), (start, end) in zip(tagged, places, strict=True):
        polarity = SHORT_LABELS.get(tag, tag)
        if is_open and position in ("T", "I", "E") and aspects[-1].polarity == polarity:
            aspects[-1] = replace(aspects[-1], end=end)
        elif position:
            aspects.append(Aspect(start, end, polarity))
        is_open = position in ("T", "B", "I")
    return make_review(text, aspects)
