"""Running one job per shard, skipping the shards that an earlier run finished."""

from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from rich.progress import track

from ...pools import exit_with_parent

Input = TypeVar("Input")


def run_missing(
    job: Callable[[Path, Input], None], inputs: Mapping[Path, Input], processes: int, label: str
) -> None:
    """Call `job(output, input)` for each output that does not exist yet."""
    missing = {output: given for output, given in inputs.items() if not output.exists()}
    if processes == 1:
        for output, given in track(missing.items(), label):
            job(output, given)
        return
    # CUDA does not survive a fork.
    with ProcessPoolExecutor(processes, get_context("spawn"), exit_with_parent) as pool:
        list(track(pool.map(job, missing, missing.values()), label, len(missing)))
