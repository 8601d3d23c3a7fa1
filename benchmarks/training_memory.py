"""The peak memory of `spacy-absa train` as the training table grows."""

import csv
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from scripts.datasets import SEMEVAL14
from spacy_absa.corpus.readers import read_reviews

from .files import DATA
from .training_runs import record


def rows() -> Iterator[tuple[object, ...]]:
    """SemEval-2014 over and over. A number makes each row a text of its own, the costliest case."""
    reviews = [r for one in SEMEVAL14.values() for r in read_reviews(DATA / one.train[0])]
    number = count()
    while True:
        for review in reviews:
            for aspect in review.aspects:
                yield f"{review.text} {next(number)}", *aspect.chars, aspect.polarity


def main(
    sizes: Annotated[list[int], typer.Option("--size")] = [5_000, 50_000],  # noqa: B006
    steps: int = 50,
) -> None:
    """Each run reads, parses and loads all rows, trains for `steps` steps, and exports."""
    for size in sizes:
        with TemporaryDirectory() as folder:
            table = Path(folder, "labels.csv")
            with table.open("w", encoding="utf-8", newline="") as file:
                header = ("text", "start", "end", "polarity")
                csv.writer(file).writerows([header, *islice(rows(), size)])
            command = [sys.executable, "-m", "spacy_absa", "train", str(table)]
            command += ["-o", str(Path(folder, "model")), "--set", "training.max_epochs=0"]
            command += ["--set", f"training.max_steps={steps}", "--dev-share", "0.005"]
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=sys.stderr).pid, 0)
        if status:
            sys.exit("Training failed.")
        # Linux counts in kilobytes.
        record("training_memory", f"{size} rows", {"peak_mb": usage.ru_maxrss // 1024})


if __name__ == "__main__":
    typer.run(main)
