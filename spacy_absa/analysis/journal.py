"""The results so far, kept so that an interrupted run can go on where it stopped."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import AbsaError
from .results import Result


class Journal:
    """A batch is one SQLite transaction, so after any failure it is there whole or not at all."""

    def __init__(self, database: sqlite3.Connection, fingerprint: str) -> None:
        self._database = database
        with database:
            database.execute("BEGIN EXCLUSIVE")
            database.execute("CREATE TABLE IF NOT EXISTS batches (job, size, results)")
            stale = database.execute("DELETE FROM batches WHERE job != ?", [fingerprint])
        self._fingerprint = fingerprint
        self.started_over = stale.rowcount > 0

    def __len__(self) -> int:
        return self._database.execute("SELECT COALESCE(SUM(size), 0) FROM batches").fetchone()[0]

    def __iter__(self) -> Iterator[Result]:
        for (results,) in self._database.execute("SELECT results FROM batches ORDER BY rowid"):
            yield from json.loads(results)

    def append(self, results: Sequence[Result]) -> None:
        with self._database:
            values = self._fingerprint, len(results), json.dumps(results)
            self._database.execute("INSERT INTO batches VALUES (?, ?, ?)", values)


@contextmanager
def open_journal(output: Path, fingerprint: str) -> Iterator[Journal]:
    """The journal beside the output. It is removed if the block succeeds or did no work."""
    path = output.with_name(output.name + ".progress")
    path.parent.mkdir(parents=True, exist_ok=True)
    needless = False
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            journal = Journal(database, fingerprint)
            try:
                yield journal
            except AbsaError:
                needless = not len(journal)
                raise
            needless = True
    except sqlite3.DatabaseError as error:
        raise AbsaError(_explain(error, path)) from error
    finally:
        if needless:
            path.unlink()


def _explain(error: sqlite3.DatabaseError, path: Path) -> str:
    if error.sqlite_errorname == "SQLITE_BUSY":
        return f"Another run is writing {path.with_suffix('')}. Wait for it, or use another name."
    if isinstance(error, sqlite3.OperationalError):
        return (
            f"Cannot write {path}: {error}. See that the folder is writable and has space, then "
            "run the same command to resume."
        )
    return f"{path} is damaged. Delete it to start again."
