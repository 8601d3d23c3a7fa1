"""`spacy-absa convert`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..host import DEFAULT_HOST
from ..tables import DEFAULT_ENCODING
from . import app
from . import labelled_options as read


@app.command()
def convert(
    files: read.Files,
    output: Annotated[Path, Option("--output", "-o", help="A .spacy or .jsonl file.")],
    host: Annotated[
        str, Option(help="The spaCy pipeline that parses, or blank:LANG.")
    ] = DEFAULT_HOST,
    format: read.Format = None,
    skip_bad: read.SkipBad = False,
    encoding: read.Encoding = DEFAULT_ENCODING,
    offsets: read.Offsets = None,
    scope: read.Scope = None,
    polarity_only: read.PolarityOnly = False,
) -> None:
    """Turn labelled data into a parsed corpus for plain spacy train, or into JSON lines."""
    from ..training import api

    options = api.ReadOptions(format, skip_bad, encoding, offsets, scope, polarity_only)
    api.convert(files, output, host=host, options=options)
