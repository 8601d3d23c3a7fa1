"""`spacy-absa evaluate`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from ..tables import DEFAULT_ENCODING
from . import app
from . import labelled_options as read


@app.command()
def evaluate(
    files: read.Files,
    model: Annotated[
        str | None, Option(help="A trained pipeline.", show_default="the bundled model")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the scores as JSON.")] = False,
    errors: Annotated[
        Path | None, Option(help="Write each mistake to this .csv, .xlsx or .jsonl file.")
    ] = None,
    format: read.Format = None,
    skip_bad: read.SkipBad = False,
    encoding: read.Encoding = DEFAULT_ENCODING,
    offsets: read.Offsets = None,
    scope: read.Scope = None,
    polarity_only: read.PolarityOnly = False,
) -> None:
    """Score a model on labelled data: given the gold spans, and end to end."""
    from ..analysis.writers import check_output, write_rows
    from ..training import api
    from ..training.report import MISTAKE_COLUMNS

    if errors:
        check_output(errors, files)
    options = api.ReadOptions(format, skip_bad, encoding, offsets, scope, polarity_only)
    result = api.evaluate(files, model, options=options, log=sys.stderr if as_json else sys.stdout)
    print(json.dumps(api.as_json(result), indent=1) if as_json else "\n" + api.as_text(result))
    if errors:
        types = {"start": "int64", "end": "int64", "score": "double"}
        write_rows(api.mistakes(result), errors, MISTAKE_COLUMNS, types)
