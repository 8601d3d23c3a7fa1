"""A pipeline's figures on the public sets, in percent."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import DocBin

from spacy_absa.corpus.docs import gold_review
from spacy_absa.corpus.examples import unlabelled_copy
from spacy_absa.corpus.review import Review
from spacy_absa.training.evaluation import Evaluation, evaluate

Figures = dict[str, dict[str, float]]


def summarise(result: Evaluation) -> dict[str, float]:
    figures: dict[str, float] = {}
    if judged := result.given_spans:
        figures |= {"accuracy": judged.accuracy, "macro_f1": judged.macro_f1}
        figures["calibration_error"] = judged.calibration_error
        if "neutral" in judged.per_label:
            figures["neutral_f1"] = judged.per_label["neutral"].f1
    if found := result.from_text:
        figures |= {"span_f1": found.spans.f1, "end_to_end_f1": found.end_to_end.f1}
        if found.triplets.gold:
            figures["triplet_f1"] = found.triplets.f1
    return {name: round(100 * value, 1) for name, value in figures.items()}


def on_corpus(nlp: Language, corpus: Path, *, find: bool = True) -> Evaluation:
    """Evaluate on Docs that are already parsed. Without `find`, only the gold spans are judged."""
    references = list(DocBin().from_disk(corpus).get_docs(nlp.vocab))
    docs = [unlabelled_copy(reference) for reference in references]
    for doc in docs:
        doc.spans.clear()
    return evaluate(nlp, list(filter(None, map(gold_review, references))), docs, find=find)


def arts_score(result: Evaluation, path: Path) -> float:
    """The share of source aspects that are judged right in the original and in every variation."""
    sources = [key.split("_adv")[0] for key in json.loads(path.read_bytes())]
    failed = {
        source
        for source, review, verdicts in zip(sources, result.reviews, result.judged, strict=True)
        if review.aspects[0].polarity != verdicts[0].polarity
    }
    return round(100 * (1 - len(failed) / len(set(sources))), 1)


def measure(nlp: Language, sets: Mapping[str, Sequence[Review]], data: Path) -> Figures:
    figures = {}
    for name, reviews in sets.items():
        result = evaluate(nlp, reviews)
        figures[name] = summarise(result)
        if name.startswith("arts-"):
            path = data / "arts" / f"{name.removeprefix('arts-')}_test_enriched.json"
            figures[name]["arts_score"] = arts_score(result, path)
    return figures


def report(figures: Figures, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(figures, indent=1) + "\n", encoding="utf-8")
    for name, own in figures.items():
        print(f"{name:20}", "  ".join(f"{key} {value}" for key, value in own.items()))
