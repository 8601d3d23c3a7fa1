"""Analysing a stream of texts on several cores, in order and in flat memory."""

import multiprocessing
import os
import signal
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import TYPE_CHECKING

from ..errors import AbsaError
from ..pools import exit_with_parent, submit_ahead
from .results import Result
from .settings import Settings

if TYPE_CHECKING:
    from .analyzer import Analyzer

_BATCH_CHARS = 20_000
_BATCH_TEXTS = 256
# A process takes seconds to start, so it must have at least this much to do.
_CHARS_PER_PROCESS = 100_000
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}

_loaded: tuple[str, "Analyzer"] | None = None


def useful_processes(n_chars: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(min(cores or 1, n_chars // _CHARS_PER_PROCESS), 1)


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    n_chars = 0
    for text in texts:
        batch.append(text)
        n_chars += len(text)
        if n_chars >= _BATCH_CHARS or len(batch) >= _BATCH_TEXTS:
            yield batch
            batch, n_chars = [], 0
    if batch:
        yield batch


def shared_analyzer(settings: Settings, fingerprint: str) -> "Analyzer":
    """The process's analyzer, which is loaded again only when the fingerprint changes."""
    from .analyzer import Analyzer

    global _loaded
    if _loaded is None or _loaded[0] != fingerprint:
        _loaded = fingerprint, Analyzer.load(settings)
    return _loaded[1]


def analyse_texts(
    texts: Iterable[str], settings: Settings, processes: int = 1
) -> Generator[list[Result], None, None]:
    """One result per text, a batch at a time."""
    job = partial(_analyse, settings, settings.fingerprint())
    if processes == 1:
        yield from map(job, batches(texts))
        return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker)
    try:
        for _, results in submit_ahead(pool, job, batches(texts), 3 * processes):
            yield results.result()
    except BrokenProcessPool as error:
        raise AbsaError(
            "A worker process died, most likely for lack of memory. Run again with fewer processes."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _analyse(settings: Settings, fingerprint: str, texts: list[str]) -> list[Result]:
    return shared_analyzer(settings, fingerprint)(texts)


def _start_worker() -> None:
    os.environ.update(_ONE_THREAD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with_parent()
