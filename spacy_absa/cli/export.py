"""`spacy-absa export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import app


@app.command()
def export(
    model: Annotated[str, Argument(metavar="DIR", help="A pipeline that spacy train left.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A new folder.", show_default="in place")
    ] = None,
    host: Annotated[
        str | None, Option(help="Put this pipeline's parser in front, such as en_core_web_sm.")
    ] = None,
) -> None:
    """Compile a trained pipeline to int8, so that it runs fast and without PyTorch."""
    from ..components.base import absa_pipes
    from ..training import api
    from ..training.assembly import has_parser

    nlp = api.export(model, output, host=host)
    for pipe in absa_pipes(nlp):
        done = pipe.shim.is_exported
        print(f"{pipe.name}: {'compiled' if done else 'cannot be compiled, and needs PyTorch'}.")
    if not has_parser(nlp):
        print("The pipeline has no parser. Add the one that it was trained with, using --host.")
    print(f"Saved {output or model}.")
