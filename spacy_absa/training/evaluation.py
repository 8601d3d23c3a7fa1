"""Scoring a pipeline on labelled reviews."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..components import records
from ..components.base import absa_pipes
from ..components.polarity import PolarityPipe
from ..corpus.review import Aspect, Review
from ..corpus.scoring import FoundScores, JudgedScores, score_found, score_judged
from ..errors import AbsaError

_BATCH = 512


@dataclass
class Evaluation:
    """Predictions per review. One list is empty where the pipeline or data cannot support it."""

    reviews: Sequence[Review]
    judged: list[list[Aspect]]
    found: list[list[Aspect]]

    @property
    def given_spans(self) -> JudgedScores | None:
        return score_judged(self.reviews, self.judged) if self.judged else None

    @property
    def from_text(self) -> FoundScores | None:
        """Over the reviews in which every aspect is marked."""
        complete = [i for i, review in enumerate(self.reviews) if review.complete and self.found]
        if not complete:
            return None
        return score_found([self.reviews[i] for i in complete], [self.found[i] for i in complete])


def evaluate(
    nlp: Language,
    reviews: Sequence[Review],
    parsed: Iterable[Doc] | None = None,
    *,
    find: bool = True,
) -> Evaluation:
    """Judge the gold spans and, if `find`, look for aspects. `parsed` replaces the raw texts."""
    pipes = absa_pipes(nlp)
    if not pipes:
        raise AbsaError("The pipeline has neither absa_polarity nor absa_aspects.")
    judge = next((pipe for pipe in pipes if isinstance(pipe, PolarityPipe)), None)
    finds = find and bool(pipes[0].scopes) and any(review.complete for review in reviews)
    texts = parsed if parsed is not None else (review.text for review in reviews)
    hosted = nlp.pipe(texts, disable=[pipe.name for pipe in pipes], batch_size=_BATCH)
    result = Evaluation(reviews, [], [])
    for docs, golds in zip(minibatch(hosted, _BATCH), minibatch(reviews, _BATCH), strict=True):
        if judge is not None:
            result.judged += judge.judge(docs, golds)
        if finds:
            for pipe in pipes:
                docs = list(pipe.pipe(docs, batch_size=_BATCH))
            result.found += judge.find(docs, golds) if judge else map(records.read, docs)
    return result
