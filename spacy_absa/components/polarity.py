"""The `absa_polarity` pipe."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..corpus.docs import gold_review, token_range
from ..corpus.review import ASPECT_TERMS, ASPECTS, Aspect, Review
from ..corpus.scoring import score_found, score_judged
from ..errors import AbsaError
from ..features.windows import TokenRange
from ..runtime.inference import Analysis
from . import records
from .base import AbsaPipe, as_aspect


class PolarityPipe(AbsaPipe):
    """Judges the aspects that it is given, or else those that it finds."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "absa_polarity",
        *,
        scope: str | None = None,
        targets: str | None = None,
        min_score: float = 0.0,
        threads: int = 1,
    ) -> None:
        super().__init__(vocab, model, name, scope=scope, threads=threads)
        if targets == ASPECTS:
            raise AbsaError(f"{name} writes doc.spans[{ASPECTS!r}]; give targets another key.")
        if not 0 <= min_score <= 1:
            raise AbsaError(f"min_score is a probability from 0 to 1, not {min_score}.")
        self.targets, self.min_score = targets, min_score

    def predict(self, docs: Iterable[Doc]) -> list[Analysis]:
        if not self.shim.spec.judges:
            raise AbsaError('This model only finds aspects. Use it in "absa_aspects".')
        docs = list(docs)
        return self.analyse(docs, [self._given(doc) for doc in docs])

    def _given(self, doc: Doc) -> list[TokenRange] | None:
        key = self.targets or ASPECT_TERMS
        if key != "ents" and key not in doc.spans:
            if self.targets is None:
                return None
            raise AbsaError(
                f"{self.name} is set to judge doc.spans[{key!r}], which the Doc does not have. Add "
                "the component that writes it, such as a span_ruler, earlier in the pipeline."
            )
        spans = doc.ents if key == "ents" else doc.spans[key]
        return sorted({(span.start, span.end) for span in spans if len(span)})

    def set_annotations(self, docs: Iterable[Doc], analyses: Iterable[Analysis]) -> None:
        labels, has_opinions = self.labels, self.shim.spec.links_opinions
        for doc, analysis in zip(docs, analyses, strict=True):
            aspects = [as_aspect(doc, finding, labels) for finding in analysis.aspects]
            if not has_opinions:
                # Keep those that `absa_aspects` found.
                earlier = {aspect.chars: aspect.opinions for aspect in records.read(doc)}
                aspects = [replace(a, opinions=earlier.get(a.chars)) for a in aspects]
            kept = [
                (finding.span, aspect)
                for finding, aspect in zip(analysis.aspects, aspects, strict=True)
                if max(finding.scores or ()) >= self.min_score
            ]
            records.write(doc, kept, ASPECTS)

    def judge(self, docs: Sequence[Doc], reviews: Sequence[Review]) -> list[list[Aspect]]:
        """Each review's own aspects with the model's verdicts. The Docs are left unchanged."""
        ranges = [
            [token_range(doc, aspect.chars) for aspect in review.aspects]
            for doc, review in zip(docs, reviews, strict=True)
        ]
        analyses = self.analyse(docs, [sorted(set(own)) for own in ranges])
        labels, judged = self.labels, []
        for doc, review, own, analysis in zip(docs, reviews, ranges, analyses, strict=True):
            verdicts = {f.span: as_aspect(doc, f, labels) for f in analysis.aspects}
            pairs = zip(review.aspects, own, strict=True)
            judged.append([replace(verdicts[span], start=a.start, end=a.end) for a, span in pairs])
        return judged

    def find(self, docs: Sequence[Doc], reviews: Sequence[Review]) -> list[list[Aspect]]:
        """The aspects of processed Docs, by the convention that each review was labelled in."""
        found = [records.read(doc) for doc in docs]
        labels = self.labels
        for scope in set(self.scopes) - {self.active_scope}:
            redo = [
                index
                for index, review in enumerate(reviews)
                if review.scope == scope and self._given(docs[index]) is None
            ]
            analyses = self.analyse([docs[i] for i in redo], [None] * len(redo), scope)
            for index, analysis in zip(redo, analyses, strict=True):
                found[index] = [as_aspect(docs[index], f, labels) for f in analysis.aspects]
        return found

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        pairs = [(eg.predicted, gold) for eg in examples if (gold := gold_review(eg.reference))]
        docs, reviews = [doc for doc, _ in pairs], [review for _, review in pairs]
        judged = score_judged(reviews, self.judge(docs, reviews))
        # A Doc that came with its gold spans says nothing about finding them.
        pairs = [(doc, gold) for doc, gold in pairs if gold.complete and self._given(doc) is None]
        docs, reviews = [doc for doc, _ in pairs], [review for _, review in pairs]
        found = score_found(reviews, self.find(docs, reviews))
        return {
            "absa_acc": judged.accuracy,
            "absa_macro_f": judged.macro_f1,
            "absa_span_f": found.spans.f1 if pairs else None,
            "absa_f": found.end_to_end.f1 if pairs else None,
        }

    def _checked_labels(self, labels: list[str]) -> list[str]:
        if len(labels) < 2:
            raise AbsaError(f"Training needs at least two polarity labels; the data has {labels}.")
        return labels
