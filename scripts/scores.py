"""Scores of the bundled model, or of a trained one, on the public sets."""

from pathlib import Path

import spacy
import typer
from spacy.language import Language

from spacy_absa.components.base import absa_pipes
from spacy_absa.host import DEFAULT_HOST, load_host
from spacy_absa.runtime.device import prefer_gpu

from . import datasets, figures
from .bundle import DEV
from .fetch import DATA

app = typer.Typer()


def _with_model(nlp: Language, model: str, int8: bool) -> Language:
    if model and not int8:
        prefer_gpu()
    nlp.add_pipe("absa_polarity", source=spacy.load(model) if model else None)
    if model and int8:
        absa_pipes(nlp)[0].export()
    return nlp


@app.command()
def test(
    output: Path,
    only: list[str] | None = None,
    model: str = "",
    int8: bool = False,
    host: str = DEFAULT_HOST,
) -> None:
    """Each test set apart. `--int8` exports a trained model first."""
    nlp = _with_model(load_host(host), model, int8)
    sets = {name: datasets.POOL[name] for name in only or datasets.POOL}
    figures.report(figures.measure(nlp, datasets.load_test(DATA, sets), DATA), output)


@app.command()
def dev(output: Path, model: str = "", int8: bool = False) -> None:
    """All dev sets together."""
    result = figures.on_corpus(_with_model(spacy.blank("en"), model, int8), DEV)
    figures.report({"dev": figures.summarise(result)}, output)


if __name__ == "__main__":
    app()
