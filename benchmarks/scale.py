"""Time and peak memory of `analyze` and `report` on real reviews, at a tenth and at full size.

    SPACY_ABSA_DATA=DIR python -m benchmarks.scale [--reviews N]

DIR/unlabelled holds files named *.txt.gz with one review a line.
"""

import argparse
import json
import os
import platform
import random
import subprocess
import sys
import time
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from spacy_absa.analysis.rows import Row, open_rows
from spacy_absa.analysis.writers import write_rows

from .files import RESULTS, data_folder

_MB = 1e6


def shuffled_reviews(folder: Path) -> list[Row]:
    """Any first part has the same mix of domains. Dates are made up, to give the report trends."""
    rng = random.Random(0)
    reviews = [
        {
            "source": path.name.removesuffix(".txt.gz"),
            "date": date(2023, 1, 1) + timedelta(rng.randrange(3 * 365)),
            **row,
        }
        for path in sorted(folder.glob("*.txt.gz"))
        for row in open_rows(path, file_format="txt")
    ]
    rng.shuffle(reviews)
    return reviews


def measure(*arguments: object) -> dict[str, float]:
    """Memory is the sum of resident sizes in the process tree, so shared pages count twice."""
    command = [sys.executable, "-m", "spacy_absa", *map(str, arguments)]
    started, cpu_before, peak = time.perf_counter(), _children_cpu(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            tree = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in tree))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"Failed: {' '.join(command)}")
    return {
        "seconds": round(time.perf_counter() - started, 1),
        "cpu_seconds": round(_children_cpu() - cpu_before, 1),
        "peak_mb": round(peak / _MB),
    }


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run(reviews: list[Row], folder: Path, processes: int) -> dict[str, Any]:
    source, results, page = (folder / name for name in ("in.csv", "out.jsonl", "report.html"))
    write_rows(reviews, source, ["source", "date", "text"])
    return {
        "reviews": len(reviews),
        "characters": sum(len(review["text"]) for review in reviews),
        "analyze": measure("analyze", source, "-o", results, "--processes", processes),
        "report": measure("report", results, "-o", page, "--by", "source", "--date", "date"),
        "page_mb": round(page.stat().st_size / _MB, 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, help="use only this many as the full size")
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--output", type=Path, default=RESULTS / "scale.json")
    args = parser.parse_args()
    reviews = shuffled_reviews(data_folder("unlabelled"))[: args.reviews]
    with TemporaryDirectory() as folder:
        tenth = run(reviews[: len(reviews) // 10], Path(folder), args.processes)
        full = run(reviews, Path(folder), args.processes)
    figures = {
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        "processes": args.processes,
        "tenth": tenth,
        "full": full,
        "time_ratio": round(full["analyze"]["seconds"] / tenth["analyze"]["seconds"], 2),
        "memory_ratio": round(full["analyze"]["peak_mb"] / tenth["analyze"]["peak_mb"], 2),
    }
    args.output.parent.mkdir(parents=True, exist_ok=True)
    args.output.write_text(json.dumps(figures, indent=2) + "\n")
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
