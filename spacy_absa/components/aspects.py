"""The `absa_aspects` pipe."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..corpus.docs import gold_review
from ..corpus.review import ASPECT_TERMS, ASPECTS, Aspect
from ..corpus.scoring import score_found, score_opinion_terms
from ..errors import AbsaError
from ..features.targets import OPINION_LAYER
from ..runtime.inference import Analysis
from . import records
from .base import AbsaPipe, as_aspect
from .span_group import AnchoredGroup


class AspectsPipe(AbsaPipe):
    """Finds aspects and opinion words, and leaves the verdict to any `absa_polarity`."""

    def predict(self, docs: Iterable[Doc]) -> list[Analysis]:
        if not self.scopes:
            raise AbsaError('This model cannot find aspects. Use it in "absa_polarity".')
        docs = list(docs)
        return self.analyse(docs, [None] * len(docs))

    def set_annotations(self, docs: Iterable[Doc], analyses: Iterable[Analysis]) -> None:
        for doc, analysis in zip(docs, analyses, strict=True):
            doc.spans.pop(ASPECTS, None)
            records.write(
                doc, [(f.span, as_aspect(doc, f)) for f in analysis.aspects], ASPECT_TERMS
            )
            linked = (opinion for finding in analysis.aspects for opinion in finding.opinions)
            terms = [doc[start:end] for start, end in sorted({*analysis.opinion_terms, *linked})]
            doc.spans[OPINION_LAYER] = AnchoredGroup(doc, name=OPINION_LAYER, spans=terms)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        pairs = [(eg.predicted, gold_review(eg.reference)) for eg in examples]
        docs = [doc for doc, review in pairs if review and review.complete]
        reviews = [review for _, review in pairs if review and review.complete]
        found = [[Aspect(s.start_char, s.end_char) for s in d.spans[ASPECT_TERMS]] for d in docs]
        terms = [[(s.start_char, s.end_char) for s in d.spans[OPINION_LAYER]] for d in docs]
        opinions = score_opinion_terms(reviews, terms)
        return {
            "absa_terms_f": score_found(reviews, found).spans.f1,
            "absa_opinion_terms_f": opinions.f1 if opinions.gold else None,
        }
