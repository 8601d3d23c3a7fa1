"""Where the adaptation benchmarks read and write."""

import os
import sys
from pathlib import Path

from scripts.fetch import DATA, MIRROR_VARIABLE

RESULTS = Path(__file__).parent / "results"


def data_folder(name: str) -> Path:
    folder = Path(os.environ.get(MIRROR_VARIABLE, DATA), name)
    if not folder.is_dir():
        sys.exit(f"{folder} is missing. Get it with: python -m scripts.fetch {name}")
    return folder
