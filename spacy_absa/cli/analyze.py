"""`spacy-absa analyze`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..tables import DEFAULT_ENCODING
from . import app

if TYPE_CHECKING:
    from ..analysis.job import Job


@app.command()
def analyze(
    file: Annotated[
        Path,
        Argument(help="CSV, TSV, xlsx, JSONL, Parquet, text with a review a line, or - for stdin."),
    ] = Path("-"),
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .tsv, .xlsx or .parquet file, or - for JSONL on stdout. "
            "Without it, the results are shown.",
        ),
    ] = None,
    text_column: Annotated[str | None, Option(help="The column with the reviews.")] = None,
    aspects: Annotated[
        Path | None, Option(help="Judge only your topics, one a line: 'delivery: courier, post'.")
    ] = None,
    model: Annotated[str | None, Option(help="A folder from `spacy-absa train`.")] = None,
    scope: Annotated[
        str | None,
        Option(help="'opinions': what opinions are about. 'mentions': every part that is named."),
    ] = None,
    file_format: Annotated[
        str | None, Option("--format", help="csv, xlsx, jsonl, parquet or txt, if not the suffix.")
    ] = None,
    encoding: Annotated[str, Option(help="The input's encoding.")] = DEFAULT_ENCODING,
    processes: Annotated[int | None, Option(min=1, help="By default, one per core.")] = None,
) -> None:
    """Find what each review talks about, and how it feels about it."""
    from ..analysis.job import Job
    from ..analysis.rows import STDIN, TEXT_NAMES, as_file, open_rows
    from ..analysis.settings import NO_PARSER, Settings
    from ..analysis.topics import as_topics
    from ..analysis.writers import check_output, json_line

    if output is not None and output != STDIN:
        check_output(output, [Path("/dev/stdin") if file == STDIN else file, aspects])
    if file == STDIN and sys.stdin.isatty():
        _say("Type one review a line, then press Ctrl+D.")
    settings = Settings(model, scope, as_topics(aspects))
    with as_file(file, file_format) as path:
        names = [text_column] if text_column else TEXT_NAMES
        rows = open_rows(path, encoding=encoding, file_format=file_format, header_names=names)
        job = Job(rows, rows.text_column(text_column), settings, processes)
        if text_column is None and job.text_column != "text":
            _say(f"Reading the column {job.text_column!r}.")
        if settings.lacks_parser:
            _say(NO_PARSER)
        if output is None:
            _show(job)
        elif output == STDIN:
            sys.stdout.buffer.writelines(map(json_line, job.stream()))
        else:
            _save(job, output)
    _say(job.totals.describe())
    if output is not None and output != STDIN:
        _say(f"Wrote {output}. Next: spacy-absa report {output} -o report.html")


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def _show(job: "Job") -> None:
    from ..analysis.terminal import open_console, review_lines

    console = open_console()
    for record in job.stream():
        console.print(*review_lines(record), sep="\n", end="\n\n", soft_wrap=True)


def _save(job: "Job", output: Path) -> None:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        task = progress.add_task("Analysing", total=job.n_rows)
        try:
            job.save(output, lambda done: progress.update(task, completed=done), _say)
        except (KeyboardInterrupt, OSError):
            _say(f"Stopped before {output} was written. The same command resumes the work.")
            raise
