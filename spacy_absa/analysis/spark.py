"""The analysis on a Spark cluster."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, finalize

from ..errors import AbsaError, require
from .rows import as_text
from .settings import Settings
from .topics import TopicsLike, as_topics
from .workers import batches, shared_analyzer

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import DataFrame

_SPAN = "start: int, end: int, text: string"
ASPECTS_TYPE = (
    f"array<struct<{_SPAN}, topic: string, polarity: string, score: double, "
    f"opinions: array<struct<{_SPAN}>>>>"
)

_shipped: "WeakKeyDictionary[SparkContext, set[str]]" = WeakKeyDictionary()


def add_aspects(
    frame: "DataFrame",
    text_column: str = "text",
    *,
    output_column: str = "aspects",
    model: str | Path | None = None,
    aspects: TopicsLike | None = None,
    scope: str | None = None,
) -> "DataFrame":
    """The DataFrame with a column of aspects, which is null for a review over the size limit.

    Each Python worker loads the model once. A `model` folder on the driver is sent to the workers.
    """
    require("pyspark", extra="spark", purpose="spacy_absa.add_aspects")
    import pandas as pd
    from pyspark.sql.functions import col, pandas_udf

    if text_column not in frame.columns:
        raise AbsaError(f"Give text_column one of: {', '.join(map(repr, frame.columns))}.")
    if output_column.casefold() in map(str.casefold, frame.columns):
        raise AbsaError(f"There is a column {output_column!r} already. Set output_column.")
    settings = Settings(str(model) if model else None, scope, as_topics(aspects))
    fingerprint = settings.fingerprint()
    # A bad model or scope fails here, in one line, and not in every task.
    shared_analyzer(settings, fingerprint)(["A test."])
    archive = None
    if model and Path(model).is_dir():
        if not hasattr(frame.sparkSession, "sparkContext"):
            raise AbsaError(
                f"Spark Connect cannot send the folder {model} to the workers. Pack it with "
                "`spacy package`, install it there, and give its name as the model."
            )
        archive = _ship(Path(model), fingerprint, frame.sparkSession.sparkContext)

    def analyse(columns: Iterator[pd.Series]) -> Iterator[pd.Series]:
        from pyspark import SparkFiles

        own = replace(settings, model=SparkFiles.get(archive)) if archive else settings
        analyzer = shared_analyzer(own, fingerprint)
        for column in columns:
            results = (r for batch in batches(map(as_text, column)) for r in analyzer(batch))
            yield pd.Series([None if "error" in r else r["aspects"] for r in results], dtype=object)

    quoted = "`" + text_column.replace("`", "``") + "`"
    udf = pandas_udf(analyse, ASPECTS_TYPE)  # type: ignore[call-overload]
    # Spark copies a deterministic function into filters on its result, and so runs it twice.
    return frame.withColumn(output_column, udf.asNondeterministic()(col(quoted).cast("string")))


def _ship(folder: Path, fingerprint: str, context: "SparkContext") -> str:
    """Send the folder to every executor, once, and return the name that it has there."""
    name = f"spacy-absa-{fingerprint[:16]}.zip"
    if name not in _shipped.setdefault(context, set()):
        staging = Path(mkdtemp())
        finalize(context, shutil.rmtree, staging, ignore_errors=True)
        context.addArchive(shutil.make_archive(str(staging / Path(name).stem), "zip", folder))
        _shipped[context].add(name)
    return name
