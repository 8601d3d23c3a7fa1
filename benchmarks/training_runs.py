"""Shared by the training benchmarks: one run of `spacy-absa train`, and where its figures go."""

import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.language import Language

from spacy_absa.corpus.readers.jsonl import as_row
from spacy_absa.corpus.review import Review
from spacy_absa.training.api import train

from .files import save


def shuffled(reviews: Sequence[Review], seed: int) -> list[Review]:
    copy = list(reviews)
    random.Random(seed).shuffle(copy)
    return copy


def timed_training(reviews: Sequence[Review], **options: Any) -> tuple[Language, dict[str, int]]:
    """The int8 pipeline, and the time from reading the file to having saved it."""
    with TemporaryDirectory() as folder:
        labels = Path(folder, "labels.jsonl")
        srsly.write_jsonl(labels, map(as_row, reviews))
        wall, cpu = time.perf_counter(), time.process_time()
        nlp = train(labels, Path(folder, "model"), log=sys.stderr, **options)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return nlp, {"seconds": round(wall), "cpu_seconds": round(cpu)}


def record(benchmark: str, case: str, figures: dict[str, Any]) -> None:
    save(benchmark, {case: figures})
