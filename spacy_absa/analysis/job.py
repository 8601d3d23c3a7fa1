"""One run of `analyze`: every row of a file through the model, to a file or a stream."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ..corpus.review import MAX_REVIEW_CHARS
from ..errors import AbsaError
from .journal import open_journal
from .results import FLAT_COLUMNS, Result, as_flat_rows, as_records, flat_names
from .rows import Row, Rows, as_text
from .settings import Settings
from .summary import counted
from .workers import analyse_texts, useful_processes
from .writers import is_jsonl, write_rows


@dataclass
class Totals:
    reviews: int = 0
    aspects: int = 0
    without_aspects: int = 0
    errors: int = 0

    def add(self, result: Result) -> None:
        self.reviews += 1
        self.aspects += len(result["aspects"])
        self.errors += "error" in result
        self.without_aspects += not result["aspects"] and "error" not in result

    def describe(self) -> str:
        line = (
            f"{counted(self.reviews, 'review')}: {counted(self.aspects, 'aspect')} found, "
            f"{counted(self.without_aspects, 'review')} without any."
        )
        if self.errors:
            line += (
                f" {counted(self.errors, 'review')} over {MAX_REVIEW_CHARS:,} characters not "
                'analysed: see "error".'
            )
        return line


class Job:
    """Reads the input through once at the start, so that a bad row stops it before any work."""

    def __init__(
        self, rows: Rows, text_column: str, settings: Settings, processes: int | None = None
    ) -> None:
        self.rows, self.text_column, self.settings = rows, text_column, settings
        self.totals = Totals()
        self.n_rows, n_chars, self._digest = _survey(self._texts())
        self.processes = processes or useful_processes(n_chars)

    def stream(self) -> Iterator[Row]:
        """A record per row, as soon as it is ready."""
        with closing(analyse_texts(self._texts(), self.settings, self.processes)) as batches:
            analysed = self._with_rows(chain.from_iterable(batches))
            yield from as_records(analysed, self.rows.columns, self.text_column)

    def save(
        self, output: Path, on_progress: Callable[[int], object], notify: Callable[[str], object]
    ) -> None:
        """Write the output, going on from an interrupted run of the same job if there was one."""
        with open_journal(output, self._digest + self.settings.fingerprint()) as journal:
            done = len(journal)
            if journal.started_over:
                notify("The reviews or settings changed since the interrupted run: starting again.")
            elif done:
                notify(f"Resuming after {done:,} of {self.n_rows:,} reviews.")
            on_progress(done)
            remaining = islice(self._texts(), done, None)
            with closing(analyse_texts(remaining, self.settings, self.processes)) as batches:
                for batch in batches:
                    journal.append(batch)
                    done += len(batch)
                    on_progress(done)
            if _survey(self._texts())[2] != self._digest:
                raise AbsaError(f"{self.rows.name} changed during the run. Run the command again.")
            self._write(self._with_rows(journal), output)

    def _write(self, analysed: Iterable[tuple[Row, Result]], output: Path) -> None:
        columns = self.rows.columns
        if is_jsonl(output):
            write_rows(as_records(analysed, columns, self.text_column), output, columns)
            return
        added = {shown: FLAT_COLUMNS[name] for name, shown in flat_names(columns).items()}
        flat = as_flat_rows(analysed, columns)
        write_rows(flat, output, [*columns, *added], self.rows.types | added)

    def _texts(self) -> Iterator[str]:
        return (as_text(row.get(self.text_column)) for row in self.rows)

    def _with_rows(self, results: Iterable[Result]) -> Iterator[tuple[Row, Result]]:
        for row, result in zip(self.rows, results, strict=True):
            self.totals.add(result)
            yield row, result


def _survey(texts: Iterable[str]) -> tuple[int, int, str]:
    """How many texts and characters there are, and their digest."""
    digest = hashlib.sha256()
    n_texts = n_chars = 0
    for text in texts:
        n_texts += 1
        n_chars += len(text)
        digest.update(f"{len(text)}:{text}".encode(errors="surrogatepass"))
    return n_texts, n_chars, digest.hexdigest()
