"""spaCy's DocBin. The aspects are the span group "aspects", the only group, or the entities."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ...errors import AbsaError
from ..review import ASPECTS, Aspect, Review
from .source import Source
from .spans import checked_text, label, locate

if TYPE_CHECKING:
    from spacy.tokens import Doc

_ZLIB = b"\x78\x9c"


def recognises(source: Source) -> bool:
    return source.signature.startswith(_ZLIB)


def read(source: Source) -> Iterator[Review]:
    from ..docs import gold_review

    docs = _load(source)
    key = _span_key(source, docs)
    for number, doc in enumerate(docs, start=1):
        if key not in doc.spans if key else not doc.has_annotation("ENT_IOB"):
            source.notes["documents left out, as they were never annotated"] += 1
            continue
        with source.record(f"document {number}"):
            text = checked_text(doc.text)
            spans = doc.spans[key] if key else doc.ents
            plain = tuple(Aspect(span.start_char, span.end_char, span.label_) for span in spans)
            review = gold_review(doc) or Review(text, plain)
            aspects = []
            for aspect in review.aspects:
                start, end = locate(source, text, *aspect.chars, text[aspect.start : aspect.end])
                aspects.append(Aspect(start, end, label(aspect.polarity), aspect.opinions))
            yield replace(review, aspects=tuple(sorted(aspects, key=lambda a: a.chars)))


def _load(source: Source) -> list["Doc"]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        return list(DocBin().from_disk(source.path).get_docs(Vocab()))
    except (ValueError, KeyError, TypeError) as error:
        raise AbsaError(f"{source.path} is not a whole DocBin. Write it again.") from error


def _span_key(source: Source, docs: list["Doc"]) -> str | None:
    keys = {key for doc in docs for key in doc.spans}
    if ASPECTS in keys:
        return ASPECTS
    if len(keys) > 1:
        raise AbsaError(
            f"{source.path} has the span groups {', '.join(sorted(keys))}. Name the one that "
            f"holds the aspects {ASPECTS!r}."
        )
    return keys.pop() if keys else None
