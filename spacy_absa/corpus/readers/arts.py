"""ARTS robustness probes: a JSON object of one-aspect cases by id."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..review import Aspect, Review


def read(path: Path) -> Iterator[Review]:
    for case in json.loads(path.read_text(encoding="utf-8-sig")).values():
        text, term = case["sentence"], case["term"]
        # A few offsets in the published files are off: take the nearest occurrence.
        starts = [match.start() for match in re.finditer(re.escape(term), text, re.IGNORECASE)]
        start = min(starts, key=lambda s: abs(s - case["from"]), default=case["from"])
        yield Review(text, (Aspect(start, start + len(term), case["polarity"]),), complete=False)
