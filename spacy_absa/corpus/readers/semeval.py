"""SemEval-2014 XML (so MAMS too) and SemEval-2015/16 XML."""

from collections.abc import Iterator
from pathlib import Path

from defusedxml.ElementTree import parse

from ..review import Aspect, Review
from .words import merge_opinions


def read(path: Path) -> Iterator[Review]:
    root = parse(path).getroot()
    scope = "opinions" if root.tag == "Reviews" else "mentions"
    for sentence in root.iter("sentence"):
        aspects = (
            Aspect(
                int(term.attrib["from"]),
                int(term.attrib["to"]),
                None if term.get("polarity") == "conflict" else term.get("polarity"),
            )
            for term in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion"))
            if term.get("term") or term.get("target", "NULL") != "NULL"
        )
        yield Review(sentence.findtext("text", ""), merge_opinions(aspects), scope=scope)
