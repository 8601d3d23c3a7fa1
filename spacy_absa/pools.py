"""What the pools of threads and of processes share."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def submit_ahead(
    pool: Executor, job: Callable[[Item], Outcome], items: Iterable[Item], ahead: int
) -> Iterator[tuple[Item, Future[Outcome]]]:
    """Each item with its job, once the jobs of `ahead` later items are in the pool too."""
    pending: deque[tuple[Item, Future[Outcome]]] = deque()
    for item in items:
        pending.append((item, pool.submit(job, item)))
        if len(pending) > ahead:
            yield pending.popleft()
    while pending:
        yield pending.popleft()


def exit_with_parent() -> None:
    """Call this in a worker process. A killed parent cannot stop it, so it would live on."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
