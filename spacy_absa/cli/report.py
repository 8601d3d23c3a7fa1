"""`spacy-absa report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import AbsaError
from ..tables import DEFAULT_ENCODING
from . import app

_SUGGESTION_HELP = """Suggested topics, one a line, each with the wordings that count towards it.
Move, add or delete wordings, then pass this file to `report` or `analyze` with --aspects."""


@app.command()
def report(
    results: Annotated[Path, Argument(help="The output of `spacy-absa analyze`.")],
    output: Annotated[Path | None, Option("--output", "-o", help="The HTML page.")] = None,
    by: Annotated[str | None, Option(help="A column to compare by, such as the product.")] = None,
    date: Annotated[str | None, Option(help="A column of dates, for trends.")] = None,
    date_format: Annotated[str | None, Option(help="Such as '%d/%m/%Y', if in doubt.")] = None,
    id_column: Annotated[str | None, Option(help="The column that identifies a quote.")] = None,
    aspects: Annotated[Path | None, Option(help="A topics file: wordings to merge.")] = None,
    suggest: Annotated[
        Path | None, Option(help="Write close variants to this topics file.")
    ] = None,
    title: Annotated[str, Option(help="The page's heading.")] = "What customers like and dislike",
    top: Annotated[int, Option(min=1, help="Topics to show on the terminal.")] = 20,
    positive: Annotated[list[str] | None, Option(help="A label of yours that is praise.")] = None,
    negative: Annotated[list[str] | None, Option(help="A label that is a complaint.")] = None,
    encoding: Annotated[str, Option(help="The results' encoding.")] = DEFAULT_ENCODING,
) -> None:
    """Summarise what people like and dislike, on the terminal and as an HTML page."""
    from ..analysis.grouping import suggest_topics
    from ..analysis.results import FLAT_COLUMNS
    from ..analysis.rows import as_file, open_rows
    from ..analysis.stance import Stances
    from ..analysis.summary import summarise
    from ..analysis.terminal import open_console, safe, summary_parts
    from ..analysis.topics import as_topics, write_topics
    from ..analysis.webpage import PAGE_SUFFIXES, write_page
    from ..analysis.writers import check_output
    from ..files import whole_file

    if output:
        check_output(output, [results, aspects], PAGE_SUFFIXES)
    if suggest and (suggest.exists() or suggest == output):
        raise AbsaError(f"{suggest} exists, perhaps with your edits. Give --suggest a new name.")
    topics = as_topics(aspects)
    with as_file(results) as path:
        piped = "jsonl" if path != results else None
        summary = summarise(
            open_rows(path, encoding=encoding, file_format=piped, header_names=FLAT_COLUMNS),
            by=by,
            date=date,
            date_format=date_format,
            id_column=id_column,
            topics=topics,
            stances=Stances(positive or (), negative or ()),
        )
    if output:
        write_page(summary, title, output)
    if suggest:
        counts = {tally.name: tally.reviews for tally in summary.views[0].topics.values()}
        with whole_file(suggest) as unfinished:
            write_topics(suggest_topics(counts, topics), unfinished, comment=_SUGGESTION_HELP)
    console = open_console()
    for part in summary_parts(summary, top):
        console.print(part)
    for written in filter(None, [output, suggest]):
        console.print(safe(f"Wrote {written}."), soft_wrap=True)
