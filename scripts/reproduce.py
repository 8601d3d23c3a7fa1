"""The steps of `spacy project run reproduce`: every published method, trained and measured."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .methods import corpora, plan, pool, tables

RESULTS = Path("benchmarks/results/methods.jsonl")
PAGE = Path("docs/methods.md")

app = typer.Typer(pretty_exceptions_enable=False)


class Encoders(StrEnum):
    ALL = "all"
    TRANSFORMERS = "transformers"
    VECTORS = "vectors"


@app.command()
def prepare() -> None:
    """Parse the corpora and extract their word vectors into work/methods, unless they are there."""
    corpora.prepare()


@app.command()
def run(
    processes: Annotated[int, Option(min=0, help="Workers that use a GPU if there is one.")] = 1,
    cpu_processes: Annotated[
        int, Option(min=0, help="Workers that stay on the CPU. Beside others they take small runs.")
    ] = 0,
    encoders: Encoders = Encoders.ALL,
    config: Annotated[list[str] | None, Option(help="Only this config. Repeatable.")] = None,
    data: Annotated[list[str] | None, Option(help="Only this data set. Repeatable.")] = None,
    all_seeds: Annotated[bool, Option(help="End with three seeds for every run.")] = False,
    minutes: Annotated[float | None, Option(help="Stop after this long.")] = None,
    results: Path = RESULTS,
) -> None:
    """Train and score each run that has no line in the results file yet."""
    runs = [
        one
        for one in plan.all_runs(all_seeds=all_seeds)
        if encoders in (Encoders.ALL, _kind(one))
        and (not config or one.variant.config in config)
        and (not data or one.data in data)
    ]
    if not runs:
        raise typer.BadParameter("No run matches. See scripts/methods/plan.py for the names.")
    if waiting := pool.unfinished(runs, results):
        corpora.prepare()
        pool.run_all(
            waiting, results, processes=processes, cpu_processes=cpu_processes, minutes=minutes
        )
    left = len(pool.unfinished(runs, results))
    print(f"{len(runs) - left} of {len(runs)} runs have a result in {results}.")
    raise typer.Exit(1 if left else 0)


@app.command()
def tabulate() -> None:
    """Write the tables of docs/methods.md from the results file."""
    page = tables.fill(PAGE.read_text(encoding="utf-8"), pool.read_results(RESULTS))
    PAGE.write_text(page, encoding="utf-8")


def _kind(one: plan.Run) -> Encoders:
    return Encoders.VECTORS if one.variant.encoder == plan.WORD_VECTORS else Encoders.TRANSFORMERS


if __name__ == "__main__":
    app()
