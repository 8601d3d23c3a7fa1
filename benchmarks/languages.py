"""The multilingual config on Chinese (polarity) and on Spanish (end to end)."""

from collections import Counter
from itertools import chain

import typer

from scripts.figures import summarise
from spacy_absa.corpus.editing import fingerprint
from spacy_absa.corpus.readers import read_reviews
from spacy_absa.training.evaluation import evaluate

from .files import DATA
from .training_runs import record, timed_training

# Each language's parser, and its sets with a slot for "train" or "test".
LANGUAGES = {
    "zh": (
        "zh_core_web_sm",
        {name: f"chinese/{name}.{{}}.txt" for name in ("camera", "car", "notebook", "phone")},
    ),
    "es": ("es_core_news_md", {"restaurants": "semeval16-multilingual/restaurants_{}_spanish.xml"}),
}


def main(language: str, epochs: int | None = None) -> None:
    """One model per language, trained on all of its sets without the texts of any test set."""
    host, sets = LANGUAGES[language]
    tests = {name: read_reviews(DATA / path.format("test")) for name, path in sets.items()}
    in_test = {fingerprint(review.text) for review in chain(*tests.values())}
    training = chain(*(read_reviews(DATA / path.format("train")) for path in sets.values()))
    unseen = [review for review in training if fingerprint(review.text) not in in_test]
    nlp, times = timed_training(unseen, config="multilingual", host=host, epochs=epochs)
    record(
        "languages", f"{language} training", {"documents": len(unseen), "epochs": epochs} | times
    )
    for name, test in tests.items():
        labels = Counter(a.polarity for review in test for a in review.aspects if a.polarity)
        majority = {"majority_accuracy": round(100 * max(labels.values()) / labels.total(), 1)}
        record("languages", f"{language} {name}", summarise(evaluate(nlp, test)) | majority)


if __name__ == "__main__":
    typer.run(main)
