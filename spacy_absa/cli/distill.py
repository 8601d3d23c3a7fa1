"""`spacy-absa distill`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..host import DEFAULT_HOST
from ..tables import DEFAULT_ENCODING
from . import app


@app.command()
def distill(
    file: Annotated[Path, Argument(help="Unlabelled reviews, in any format that analyze reads.")],
    teacher: Annotated[list[Path], Option(help="A trained pipeline. Several are averaged.")],
    output: Annotated[Path, Option("--output", "-o", help="The new pipeline's folder.")],
    text_column: Annotated[str | None, Option(help="The column that has the reviews.")] = None,
    file_format: Annotated[str | None, Option("--format", help="By default the suffix.")] = None,
    encoding: Annotated[str, Option(help="The file's text encoding.")] = DEFAULT_ENCODING,
    host: Annotated[str, Option(help="The spaCy pipeline that parses.")] = DEFAULT_HOST,
    epochs: Annotated[float, Option(help="Passes over the model-labelled texts.")] = 2,
    processes: Annotated[int, Option(help="For parsing and labelling.")] = 1,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the folder's model.")] = False,
) -> None:
    """Teach the fast bundled model what a large one knows. The same command resumes."""
    from ..analysis.rows import as_text, open_rows
    from ..training.distillation.launcher import distill

    rows = open_rows(file, encoding=encoding, file_format=file_format)
    column = rows.text_column(text_column)
    texts = (as_text(row.get(column)) for row in rows)
    distill(
        texts, teacher, output, host=host, epochs=epochs, processes=processes, overwrite=overwrite
    )
    print(f"Saved. Open it with spacy.load({str(output)!r}).")
