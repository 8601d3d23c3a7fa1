"""Labelled reviews as Docs, and back.

The span group `aspects` holds the gold spans, widened to whole tokens and labelled with their
polarity. Its `attrs` keep the original character offsets, against which everything is scored.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span, SpanGroup

from ..errors import AbsaError
from ..features.targets import OPINION_LAYER, Gold, GoldAspect
from ..features.windows import TokenRange
from ..files import whole_file
from .review import ASPECTS, Aspect, CharRange, Review


def token_range(doc: Doc, chars: CharRange) -> TokenRange:
    """The tokens that cover the characters."""
    span = doc.char_span(*chars, alignment_mode="expand")
    if span is None or not len(span):
        raise AbsaError(f"Characters {chars[0]} to {chars[1]} hold no word of {doc.text[:80]!r}.")
    return span.start, span.end


def attach_gold(doc: Doc, review: Review) -> Doc:
    spans = [
        Span(doc, *token_range(doc, aspect.chars), label=aspect.polarity or 0)
        for aspect in review.aspects
    ]
    attrs = {
        "gold": [[a.start, a.end, a.polarity, a.opinions] for a in review.aspects],
        "complete": review.complete,
        "scope": review.scope,
        "opinion_terms": review.opinion_terms,
    }
    doc.spans[ASPECTS] = SpanGroup(doc, name=ASPECTS, attrs=attrs, spans=spans)
    return doc


def gold_review(doc: Doc) -> Review | None:
    """The labels of a reference Doc; None if it has no `aspects` group, not even an empty one."""
    if ASPECTS not in doc.spans:
        return None
    group = doc.spans[ASPECTS]
    attrs = group.attrs
    if "gold" not in attrs:
        plain = (Aspect(span.start_char, span.end_char, span.label_ or None) for span in group)
        return Review(doc.text, tuple(plain))
    aspects = (Aspect(s, e, label, _ranges(opinions)) for s, e, label, opinions in attrs["gold"])
    terms = _ranges(attrs["opinion_terms"])
    return Review(doc.text, tuple(aspects), attrs["complete"], attrs["scope"], terms)


def _ranges(pairs: Iterable[Sequence[int]] | None) -> tuple[CharRange, ...] | None:
    return None if pairs is None else tuple((start, end) for start, end in pairs)


def token_gold(doc: Doc, review: Review | None, labels: Sequence[str], scope: str) -> Gold:
    """The review's labels in the Doc's tokens. `scope` is used if the review names none."""
    if review is None:
        return Gold([])
    aspects = []
    for aspect in review.aspects:
        if aspect.polarity is not None and aspect.polarity not in labels:
            raise AbsaError(
                f"The label {aspect.polarity!r} is not one of the model's: {', '.join(labels)}. "
                "Call the component's initialize with the training data to change its labels."
            )
        label = None if aspect.polarity is None else labels.index(aspect.polarity)
        opinions = aspect.opinions
        linked = None if opinions is None else [token_range(doc, chars) for chars in opinions]
        aspects.append(GoldAspect(token_range(doc, aspect.chars), label, linked))
    gold = Gold(aspects)
    if review.complete:
        gold.tagged[review.scope or scope] = [aspect.span for aspect in aspects]
        if (terms := review.all_opinions()) is not None:
            gold.tagged[OPINION_LAYER] = [token_range(doc, chars) for chars in terms]
    return gold


def parse_reviews(nlp: Language, reviews: Iterable[Review], n_process: int = 1) -> Iterator[Doc]:
    """Reference Docs with the trees that the same pipeline will give at run time."""
    reviews = list(reviews)
    docs = nlp.pipe((review.text for review in reviews), n_process=n_process, batch_size=256)
    return (attach_gold(doc, review) for doc, review in zip(docs, reviews, strict=True))


def save_docs(docs: Iterable[Doc], path: Path) -> None:
    """Write a DocBin that appears only once it is whole."""
    with whole_file(path) as unfinished:
        DocBin(docs=docs).to_disk(unfinished)
