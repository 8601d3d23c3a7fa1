"""ASTE triplets: `words####[([aspect indices], [opinion indices], 'POS')]`, and DMASTE's."""

from ast import literal_eval
from collections.abc import Iterator
from pathlib import Path

from ..review import Aspect, Review
from .words import merge_opinions, word_offsets

POLARITIES = {"POS": "positive", "NEG": "negative", "NEU": "neutral"}
IMPLICIT = -1


def read(path: Path) -> Iterator[Review]:
    for line in path.read_text(encoding="utf-8-sig").split("\n"):
        if line.strip():
            text, triplets = line.split("####")[:2]
            words = word_offsets(text)
            aspects = (
                Aspect(
                    words[aspect[0]][0],
                    words[aspect[-1]][1],
                    POLARITIES[label],
                    ((words[opinion[0]][0], words[opinion[-1]][1]),),
                )
                for aspect, opinion, label in literal_eval(triplets)
                if aspect[0] != IMPLICIT
            )
            yield Review(text, merge_opinions(aspects), scope="opinions")
