"""Shared by the training benchmarks: one run of `spacy-absa train`, and where its figures go."""

import json
import os
import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.language import Language

from scripts import fetch
from spacy_absa.corpus.readers.jsonl import as_row
from spacy_absa.corpus.review import Review
from spacy_absa.training.api import train

DATA = Path(os.environ.get(fetch.MIRROR_VARIABLE, fetch.DATA))
RESULTS = Path(__file__).parent / "results"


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
    """Replace one case's figures, so that cases can be run one at a time."""
    path = RESULTS / f"{benchmark}.json"
    known = json.loads(path.read_bytes()) if path.exists() else {}
    RESULTS.mkdir(exist_ok=True)
    path.write_text(json.dumps({**known, case: figures}, indent=1) + "\n", encoding="utf-8")
    print(case, json.dumps(figures), flush=True)
