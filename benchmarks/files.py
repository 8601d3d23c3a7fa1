"""Where the benchmarks read and write."""

import json
import os
import sys
from pathlib import Path

from scripts import fetch
from scripts.figures import Figures, report

DATA = Path(os.environ.get(fetch.MIRROR_VARIABLE, fetch.DATA))
RESULTS = Path(__file__).parent / "results"


def save(name: str, figures: Figures) -> None:
    """The figures of runs that were not repeated stay in the file."""
    path = RESULTS / f"{name}.json"
    report((json.loads(path.read_bytes()) if path.exists() else {}) | figures, path)


def data_folder(name: str) -> Path:
    if not (DATA / name).is_dir():
        sys.exit(f"{DATA / name} is missing. Get it with: python -m scripts.fetch {name}")
    return DATA / name
