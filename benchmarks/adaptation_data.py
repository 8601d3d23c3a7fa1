"""Where the adaptation benchmarks read and write."""

import json
import os
import sys
from pathlib import Path

from scripts.fetch import DATA, MIRROR_VARIABLE
from scripts.figures import Figures, report

RESULTS = Path(__file__).parent / "results"


def save(name: str, figures: Figures) -> None:
    """The figures of runs that were not repeated stay in the file."""
    path = RESULTS / f"{name}.json"
    report((json.loads(path.read_bytes()) if path.exists() else {}) | figures, path)


def data_folder(name: str) -> Path:
    folder = Path(os.environ.get(MIRROR_VARIABLE, DATA), name)
    if not folder.is_dir():
        sys.exit(f"{folder} is missing. Get it with: python -m scripts.fetch {name}")
    return folder
