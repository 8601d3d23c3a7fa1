"""ARTS robustness probes: a JSON object of one-aspect cases by id."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from ..review import Aspect, Review
from .source import BadRecord, Source, expect
from .spans import checked_text, label, whole_number

_MIN_LIKENESS = 0.7


def recognises(source: Source) -> bool:
    cases = source.objects[0][1].values() if source.is_json and source.objects else ()
    return any(isinstance(case, dict) and {"sentence", "term"} <= set(case) for case in cases)


def read(source: Source) -> Iterator[Review]:
    for _, cases in source.objects:
        for key, case in cases.items():
            with source.record(f"case {key}"):
                yield _review(source, expect(case, dict, "each case"))


def _review(source: Source, case: dict[str, Any]) -> Review:
    text, term = checked_text(case.get("sentence")), expect(case.get("term"), str, '"term"').strip()
    stated = whole_number(case.get("from"), '"from"')
    starts = [match.start() for match in re.finditer(re.escape(term), text, re.IGNORECASE)]
    # A few offsets in the published files are off, and a few terms are spelled another way.
    start = min(starts, key=lambda other: abs(other - stated), default=stated)
    there = text[start : start + len(term)].lower()
    likeness = SequenceMatcher(None, there, term.lower()).ratio()
    if not term or len(there) < len(term) or likeness < _MIN_LIKENESS:
        raise BadRecord(f"{term!r} is not in the sentence.")
    if not starts:
        source.notes["terms that differ from the text at their offsets, which are used"] += 1
    elif start != stated:
        source.notes["offsets moved to the nearest occurrence of their term"] += 1
    aspect = Aspect(start, start + len(term), label(case.get("polarity")))
    return Review(text, (aspect,), complete=False)
