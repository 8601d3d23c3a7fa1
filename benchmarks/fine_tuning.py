"""What fine-tuning the bundled model gains in domains that it has not seen."""

from typing import Annotated

import typer

from scripts.figures import summarise
from spacy_absa.corpus.editing import fingerprints, without
from spacy_absa.corpus.readers import read_reviews
from spacy_absa.host import load_host
from spacy_absa.training.evaluation import evaluate

from .files import DATA
from .training_runs import record, shuffled, timed_training

DOMAINS = {"device": "device/device_{}.txt", "tweets": "span-absa/twitter1_{}.txt"}


def main(
    domains: Annotated[list[str], typer.Option("--domain")] = [*DOMAINS],  # noqa: B006
    sizes: Annotated[list[int], typer.Option("--size")] = [0, 50, 300, 1000],  # noqa: B006
    seed: int = 0,
) -> None:
    """Size 0 is the bundled model as it is. The dev split comes out of the sample."""
    for domain in domains:
        training, test = (read_reviews(DATA / DOMAINS[domain].format(s)) for s in ("train", "test"))
        training = shuffled(without(training, fingerprints(test)), seed)
        for size in sizes:
            if size:
                nlp, times = timed_training(training[:size], seed=seed)
            else:
                nlp, times = load_host(), {}
                nlp.add_pipe("absa_polarity")
            case = f"{domain}, {size} sentences, seed {seed}"
            record("fine_tuning", case, summarise(evaluate(nlp, test)) | times)


if __name__ == "__main__":
    typer.run(main)
