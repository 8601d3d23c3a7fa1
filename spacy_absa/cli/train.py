"""`spacy-absa train`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..errors import AbsaError
from ..host import DEFAULT_HOST
from ..tables import DEFAULT_ENCODING
from . import app
from . import labelled_options as read


@app.command()
def train(
    files: read.Files,
    output: Annotated[Path, Option("--output", "-o", help="The new pipeline's folder.")],
    config: Annotated[str, Option(help="A shipped config's name, or a path.")] = "finetune",
    host: Annotated[
        str | None,
        Option(help="The spaCy pipeline that parses, or blank:LANG.", show_default=DEFAULT_HOST),
    ] = None,
    dev: Annotated[
        list[Path] | None, Option(help="Dev data, in place of a held-out share.")
    ] = None,
    dev_share: Annotated[float, Option(help="The share of the texts to hold out.")] = 0.1,
    epochs: Annotated[int | None, Option(help="At most this many passes over the data.")] = None,
    seed: Annotated[
        int | None, Option(min=0, max=2**31, help="For the split and training.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="A config setting: training.batcher.size=8."),
    ] = None,
    augment: Annotated[bool, Option(help="Add copies with swapped aspects to small data.")] = True,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the folder's model.")] = False,
    format: read.Format = None,
    skip_bad: read.SkipBad = False,
    encoding: read.Encoding = DEFAULT_ENCODING,
    offsets: read.Offsets = None,
    scope: read.Scope = None,
    polarity_only: read.PolarityOnly = False,
) -> None:
    """Train on your own labels. After an interruption, the same command resumes."""
    from ..training import api

    api.train(
        files,
        output,
        config=config,
        overrides=dict(map(_setting, settings or ())),
        host=host,
        dev=dev or (),
        dev_share=dev_share,
        epochs=epochs,
        seed=seed,
        augment=augment,
        overwrite=overwrite,
        options=api.ReadOptions(format, skip_bad, encoding, offsets, scope, polarity_only),
    )


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise AbsaError(f"--set takes KEY=VALUE, such as training.batcher.size=8, not {text!r}.")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value
