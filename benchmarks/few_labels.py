"""Training from plain MiniLM on a few SemEval-2014 restaurant sentences."""

from typing import Annotated

import typer

from scripts.datasets import SEMEVAL14
from scripts.figures import summarise
from spacy_absa.corpus.readers import read_reviews
from spacy_absa.training.evaluation import evaluate

from .files import DATA
from .training_runs import record, shuffled, timed_training


def main(sizes: Annotated[list[int], typer.Option("--size")] = [128, 512], seed: int = 0) -> None:  # noqa: B006
    """The dev split comes out of the sample. Sentences with a "conflict" label are not drawn."""
    restaurants = SEMEVAL14["rest14"]
    training = read_reviews(DATA / restaurants.train[0])
    usable = [r for r in training if all(aspect.polarity for aspect in r.aspects)]
    test = read_reviews(DATA / str(restaurants.test))
    for size in sizes:
        nlp, times = timed_training(shuffled(usable, seed)[:size], config="default", seed=seed)
        record(
            "few_labels", f"{size} sentences, seed {seed}", summarise(evaluate(nlp, test)) | times
        )


if __name__ == "__main__":
    typer.run(main)
