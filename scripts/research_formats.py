"""Readers for the sets that only the bundled model's recipe uses, each in a format of its own."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from defusedxml.ElementTree import parse

from spacy_absa.corpus.readers.words import merge_opinions, word_offsets
from spacy_absa.corpus.review import Aspect, CharRange, Review

_POLARITIES = {"NEG": "negative", "NEU": "neutral", "POS": "positive"}


def _quads(text: str, quads: list[tuple[int, int, str, int, int]]) -> Review:
    """Word indices with exclusive ends; -1 marks an implicit aspect or opinion."""
    words = word_offsets(text)

    def chars(start: int, end: int) -> tuple[CharRange, ...]:
        return ((words[start][0], words[end - 1][1]),) if 0 <= start < end else ()

    aspects = (
        Aspect(*span, polarity, chars(opinion_start, opinion_end))
        for start, end, polarity, opinion_start, opinion_end in quads
        for span in chars(start, end)
    )
    return Review(text, merge_opinions(aspects), scope="opinions")


def read_memd(path: Path) -> Iterator[Review]:
    for row in json.loads(path.read_bytes()):
        yield _quads(
            row["raw_words"],
            [
                (
                    quad["aspect"]["from"],
                    quad["aspect"]["to"],
                    _POLARITIES[quad["sentiment"]],
                    quad["opinion"]["from"],
                    quad["opinion"]["to"],
                )
                for quad in row["quadruples"]
            ],
        )


def read_acos(path: Path) -> Iterator[Review]:
    polarities = list(_POLARITIES.values())
    for line in path.read_text(encoding="utf-8").strip().split("\n"):
        text, *quads = line.split("\t")
        fields = [re.split("[ ,]", quad.strip()) for quad in quads]
        yield _quads(
            text,
            [(int(a), int(b), polarities[int(p)], int(c), int(d)) for a, b, _, p, c, d in fields],
        )


def read_oats(path: Path) -> Iterator[Review]:
    """Leaves out reviews without any label, and sentences with an offset that misses its term."""
    for review in parse(path).getroot().iter("Review"):
        if next(review.iter("Opinion"), None) is None:
            continue
        for sentence in review.iter("sentence"):
            text = sentence.findtext("text", "")
            marks = [mark.attrib for mark in sentence.iter("Opinion")]
            terms = {
                Aspect(int(m["target_from"]), int(m["target_to"]) + 1, m["polarity"].lower()): m
                for m in marks
                if m["target"] != "NULL"
            }
            if all(
                text[a.start : a.end] == m["target"] and a.polarity in _POLARITIES.values()
                for a, m in terms.items()
            ):
                yield Review(text, merge_opinions(terms), scope="opinions")


def read_opener(path: Path) -> Iterator[Review]:
    for row in json.loads(path.read_bytes()):
        aspects = (
            Aspect(int(start), int(end), opinion["Polarity"].lower())
            for opinion in row["opinions"]
            for start, end in (span.split(":") for span in opinion["Target"][1][:1])
        )
        yield Review(row["text"], merge_opinions(aspects), scope="opinions")


def read_tsa_md(path: Path) -> Iterator[Review]:
    for row in json.loads(path.read_bytes()):
        aspects = (
            Aspect(
                target["location"]["begin"],
                target["location"]["end"],
                target["sentiment"] if target["sentiment"] in _POLARITIES.values() else None,
            )
            for target in row["targets"]
        )
        yield Review(row["text"], merge_opinions(aspects), scope="opinions")
