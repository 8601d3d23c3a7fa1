"""Scores of the bundled model, or of a trained one, on the public sets."""

from enum import StrEnum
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


class Precision(StrEnum):
    """Of a trained model. The bundled one is in int8."""

    FLOAT32 = "float32"
    BF16 = "bf16"
    INT8 = "int8"


def _with_model(nlp: Language, model: str, precision: Precision) -> Language:
    if not model:
        nlp.add_pipe("absa_polarity")
    elif precision == Precision.INT8:
        nlp.add_pipe("absa_polarity", source=spacy.load(model))
        absa_pipes(nlp)[0].export()
    else:
        prefer_gpu()
        nlp.add_pipe("absa_polarity", source=spacy.load(model))
        absa_pipes(nlp)[0].shim.torch_engine.mixed_precision_inference = precision == Precision.BF16
    return nlp


@app.command()
def test(
    output: Path,
    only: list[str] | None = None,
    model: str = "",
    precision: Precision = Precision.FLOAT32,
    host: str = DEFAULT_HOST,
) -> None:
    """Each test set apart."""
    nlp = _with_model(load_host(host), model, precision)
    sets = {name: datasets.POOL[name] for name in only or datasets.POOL}
    figures.report(figures.measure(nlp, datasets.load_test(DATA, sets), DATA), output)


@app.command()
def dev(
    output: Path,
    model: str = "",
    precision: Precision = Precision.FLOAT32,
    context: int | None = None,
) -> None:
    """All dev sets together. A `context` of 0 reads each sentence without its neighbours."""
    nlp = _with_model(spacy.blank("en"), model, precision)
    if context is not None:
        absa_pipes(nlp)[0].shim.spec.context = context
    figures.report({"dev": figures.summarise(figures.on_corpus(nlp, DEV))}, output)


if __name__ == "__main__":
    app()
