"""The steps of `spacy project run train`: the default network on SemEval-2014."""

from itertools import chain
from pathlib import Path

import spacy
import typer

from spacy_absa.corpus.docs import parse_reviews, save_docs
from spacy_absa.host import DEFAULT_HOST, load_host
from spacy_absa.training import loop
from spacy_absa.training.assembly import assemble
from spacy_absa.training.settings import load_config

from . import datasets, figures
from .fetch import DATA

WORK = Path("work/semeval")

app = typer.Typer()


@app.command()
def convert() -> None:
    splits, host = datasets.load(DATA, datasets.SEMEVAL14), load_host()
    for name, sets in (("train", splits.train), ("dev", splits.dev)):
        save_docs(parse_reviews(host, chain(*sets.values())), WORK / f"{name}.spacy")


@app.command()
def fit(config: str) -> None:
    best = loop.fit(load_config(config), WORK / "train.spacy", WORK / "dev.spacy", WORK / "run")
    assemble(best, DEFAULT_HOST).to_disk(WORK / "model")


@app.command()
def evaluate() -> None:
    test = datasets.load_test(DATA, datasets.SEMEVAL14)
    figures.report(figures.measure(spacy.load(WORK / "model"), test, DATA), WORK / "scores.json")


if __name__ == "__main__":
    app()
