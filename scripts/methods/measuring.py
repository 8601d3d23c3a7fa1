"""One run: train, keep the epoch that is best on dev, and score that on test."""

import io
import time
from collections import Counter
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Config

from spacy_absa.components.base import absa_pipes
from spacy_absa.corpus.docs import gold_review, save_docs
from spacy_absa.corpus.examples import unlabelled_copy
from spacy_absa.corpus.review import Review
from spacy_absa.corpus.scoring import score_opinion_terms
from spacy_absa.features.targets import OPINION_LAYER
from spacy_absa.runtime.device import current_device, prefer_gpu
from spacy_absa.training import loop
from spacy_absa.training.evaluation import evaluate
from spacy_absa.training.settings import load_config

from .. import figures
from . import corpora, plan

MINILM_RATE = 1.5e-4
# For a config that was written for a transformer and runs on frozen word vectors.
WORD_VECTOR_RATE = 2e-3
TIMED_SENTENCES = 256
# How often the released ASGCN program scores the test set.
STEPS_BETWEEN_PEEKS = 5
_PEEKS = "scripts.peeks"


def measure(run: plan.Run) -> dict[str, Any]:
    config = configure(run)
    given = config["corpora"]["train"].get("given", False)
    train, dev, test = (
        corpora.corpus_path(run.data, part, judged_only=given) for part in corpora.PARTS
    )
    peeks = _Peeks(test, often=run.variant.as_published)
    if _is_peeked(run):
        registry.callbacks.register(_PEEKS, func=lambda: peeks)
        config["training"]["before_update"] = {"@callbacks": _PEEKS}
    prefer_gpu()
    started = _clock()
    with TemporaryDirectory() as folder:
        if run.variant.as_published:
            docs = (doc for part in (train, dev) for doc in corpora.read_docs(part, Vocab()))
            save_docs(docs, train := Path(folder, "whole.spacy"))
        nlp = loop.fit(config, train, dev, Path(folder, "run"), log=io.StringIO())
    seconds = _clock() - started - peeks.seconds
    scores = _score(nlp, test)
    if peeks.accuracies:
        scores["best_epoch_accuracy"] = max(scores["accuracy"], *peeks.accuracies)
    return {
        **run.identity,
        "dev": _score(nlp, dev),
        "test": scores,
        "training_seconds": round(seconds, 1),
        "sentences_per_second": _speed(nlp, test, given),
    }


def _is_peeked(run: plan.Run) -> bool:
    """On a transformer, scoring the test set after each epoch would add a fifth to the run."""
    variant = run.variant
    is_cheap = variant in plan.JUDGES + plan.CONTROLS and variant.encoder == plan.WORD_VECTORS
    return is_cheap and plan.reported(variant, run.data) is not None


class _Peeks:
    """Test accuracy during training. It chooses nothing: it shows what choosing on test adds."""

    def __init__(self, test: Path, *, often: bool) -> None:
        self._test, self._often = test, often
        self.accuracies: list[float] = []
        self.seconds = 0.0

    def __call__(self, nlp: Language, progress: dict[str, int]) -> None:
        due = progress["step"] // STEPS_BETWEEN_PEEKS if self._often else progress["epoch"]
        if due > len(self.accuracies):
            started = _clock()
            self.accuracies.append(figures.summarise(evaluate(nlp, *self._data))["accuracy"])
            self.seconds += _clock() - started

    @cached_property
    def _data(self) -> tuple[list[Review], list[Doc]]:
        docs = corpora.read_docs(self._test, Vocab())
        return _reviews(self._test), [unlabelled_copy(doc) for doc in docs]


def _clock() -> float:
    """CPU time is not moved by other processes, but leaves out the waits for a GPU."""
    return time.process_time() if current_device() == "cpu" else time.perf_counter()


def configure(run: plan.Run) -> Config:
    variant = run.variant
    config = load_config(variant.config, {"system.seed": run.seed})
    config["training"]["max_epochs"] = variant.epochs or config["training"]["max_epochs"]
    if variant.as_published:
        # Dev is in its training data, so that score cannot say when to stop.
        config["training"]["patience"] = 0
    (component,) = config["components"].values()
    model, schedule = component["model"], config["training"]["optimizer"]["learn_rate"]
    for name, value in variant.settings.items():
        model["head"][name] = _frequent(run.data, name) if value == plan.FROM_TRAINING else value
    if variant.encoder != plan.WORD_VECTORS:
        model["encoder"] = {
            "@architectures": "spacy_absa.TransformerEncoder.v1",
            "name": plan.TRANSFORMERS[variant.encoder],
            "frozen": variant.encoder == plan.FROZEN_MINILM,
            "frozen_embeddings": variant.encoder == plan.MINILM,
        }
    elif "vectors" in model["encoder"]:
        model["encoder"]["vectors"] = str(corpora.VECTORS)
    else:
        vectors = str(corpora.VECTORS)
        model["encoder"] = {"@architectures": "spacy_absa.StaticEncoder.v1", "vectors": vectors}
        model["head_rate"], schedule["initial_rate"] = 1.0, WORD_VECTOR_RATE
    if variant.encoder == plan.MINILM:
        # So small an encoder needs a higher rate. The head keeps its own.
        model["head_rate"] *= schedule["initial_rate"] / MINILM_RATE
        schedule["initial_rate"] = MINILM_RATE
    return config


def _reviews(path: Path) -> list[Review]:
    return [review for doc in corpora.read_docs(path, Vocab()) if (review := gold_review(doc))]


def _frequent(data: str, setting: str) -> list[str]:
    """The one-word aspects, or opinions, that are marked more than twice in the training data."""
    counts: Counter[str] = Counter()
    for review in _reviews(corpora.corpus_path(data, "train")):
        aspects = [aspect.chars for aspect in review.aspects]
        spans = aspects if setting == "aspect_words" else review.opinion_terms or ()
        counts.update(review.text[start:end].lower() for start, end in spans)
    return sorted(word for word, count in counts.items() if count > 2 and word.isalpha())


def _score(nlp: Language, path: Path) -> dict[str, Any]:
    reviews = _reviews(path)
    docs = [unlabelled_copy(doc) for doc in corpora.read_docs(path, nlp.vocab)]
    result = evaluate(nlp, reviews, docs)
    scores: dict[str, Any] = figures.summarise(result)
    if result.judged:
        scores["collapsed"] = len({a.polarity for own in result.judged for a in own}) == 1
    else:
        del scores["end_to_end_f1"]
    if OPINION_LAYER in absa_pipes(nlp)[0].shim.spec.tag_layers:
        terms = [[(s.start_char, s.end_char) for s in doc.spans[OPINION_LAYER]] for doc in docs]
        scores["opinion_f1"] = round(100 * score_opinion_terms(reviews, terms).f1, 1)
    return scores


def _speed(nlp: Language, path: Path, given: bool) -> int:
    """In torch, on sentences that are already parsed."""
    references = corpora.read_docs(path, nlp.vocab)[:TIMED_SENTENCES]
    docs = [unlabelled_copy(doc, given) for doc in references]
    started = _clock()
    return round(len(list(nlp.pipe(docs))) / (_clock() - started))
