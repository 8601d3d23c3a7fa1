"""Worker processes that share a list of runs and append a line for each one that they finish."""

import json
import multiprocessing
import os
import platform
import time
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import srsly

from spacy_absa.pools import exit_with_parent

from . import plan
from .measuring import measure

_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "TRANSFORMERS_VERBOSITY": "error",
}
_NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def read_results(path: Path) -> list[dict[str, Any]]:
    return list(srsly.read_jsonl(path)) if path.exists() else []


def unfinished(runs: Sequence[plan.Run], path: Path) -> list[plan.Run]:
    results = read_results(path)
    return [run for run in runs if not any(map(run.gave, results))]


def run_all(
    runs: Sequence[plan.Run],
    results: Path,
    *,
    processes: int,
    cpu_processes: int,
    minutes: float | None,
) -> None:
    """`processes` use a GPU if there is one; `cpu_processes` never do."""
    results.parent.mkdir(parents=True, exist_ok=True)
    deadline = None if minutes is None else time.monotonic() + 60 * minutes
    context = multiprocessing.get_context("spawn")
    taken = context.Array("b", len(runs))
    workers = []
    for number in range(processes + cpu_processes):
        on_cpu = number >= processes
        arguments = (runs, taken, results, on_cpu and processes > 0)
        workers.append(context.Process(target=_work, args=arguments, daemon=True))
        # A child reads its environment as it imports torch, before any code of ours runs in it.
        with patch.dict(os.environ, _ONE_THREAD | (_NO_GPU if on_cpu else {})):
            workers[-1].start()
    for worker in workers:
        worker.join(None if deadline is None else max(deadline - time.monotonic(), 0))
    with taken.get_lock():  # so that no line is cut short
        for worker in workers:
            worker.terminate()


def _work(runs: Sequence[plan.Run], taken: Any, results: Path, assists: bool) -> None:
    exit_with_parent()
    hardware = _hardware()
    for index, run in enumerate(runs):
        # A CPU beside a GPU leaves it the runs that would take many minutes.
        if assists and (run.variant.encoder != plan.WORD_VECTORS or run.data not in plan.SEMEVAL):
            continue
        with taken.get_lock():
            if taken[index]:
                continue
            taken[index] = True
        try:
            result = measure(run) | {"hardware": hardware}
        except Exception:  # one failed run must not cost the others
            print(f"Failed: {run.identity}\n{traceback.format_exc()}", flush=True)
            continue
        with taken.get_lock(), results.open("a", encoding="utf-8") as file:
            file.write(json.dumps(result) + "\n")
        print(*run.identity.values(), f"{result['training_seconds']} s", result["dev"], flush=True)


def _hardware() -> str:
    import torch

    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    name = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
    return f"{name}, one core"
