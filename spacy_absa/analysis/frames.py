"""The analysis and the report for Python: lists and pandas DataFrames in, DataFrames out."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import AbsaError, require
from .results import FLAT_COLUMNS, as_flat_rows, flat_names
from .rows import Row, Rows, as_text
from .settings import NO_PARSER, Settings
from .stance import Stance, Stances
from .summary import summarise
from .topics import TopicsLike, as_topics
from .webpage import PAGE_SUFFIXES, write_page
from .workers import analyse_texts, batches
from .writers import check_output

if TYPE_CHECKING:
    import pandas as pd
    from spacy.language import Language

_DTYPES = {"int64": "Int64", "float64": "float64"}


def analyze(
    reviews: "Iterable[str] | pd.DataFrame",
    text_column: str | None = None,
    *,
    model: "str | Path | Language | None" = None,
    aspects: TopicsLike | None = None,
    scope: str | None = None,
    processes: int = 1,
) -> "pd.DataFrame":
    """One row per aspect, after the input's columns and under its index.

    A review without aspects keeps one row. `model` is a trained pipeline, loaded or on disk.
    `aspects` are your own topics: a topics file, a list of names, or {name: wordings}.
    """
    require("pandas", extra="tables", purpose="spacy_absa.analyze")
    import pandas as pd

    from .analyzer import Analyzer

    if isinstance(reviews, pd.DataFrame | Mapping):
        frame = pd.DataFrame(reviews)
        column = _rows(frame).text_column(text_column and str(text_column), "text_column")
    else:
        frame = pd.Series([reviews] if isinstance(reviews, str) else reviews).to_frame("text")
        column = "text"
    columns = [str(name) for name in frame.columns]
    texts = map(as_text, _values(frame.iloc[:, columns.index(column)]))
    if model is None or isinstance(model, str | Path):
        settings = Settings(str(model) if model else None, scope, as_topics(aspects))
        if settings.lacks_parser:
            warnings.warn(NO_PARSER, stacklevel=2)
        results: Iterable[list[Row]] = analyse_texts(texts, settings, processes)
    elif scope is not None or processes != 1:
        raise AbsaError("scope and processes need a model's folder, not a loaded pipeline.")
    else:
        results = map(Analyzer(model, as_topics(aspects)), batches(texts))
    names = flat_names(columns)
    flat = as_flat_rows((({}, result) for result in chain.from_iterable(results)), columns)
    added = pd.DataFrame(flat, columns=list(names.values()))
    added = added.astype({names[n]: _DTYPES[t] for n, t in FLAT_COLUMNS.items() if t in _DTYPES})
    repeated = frame.iloc[added[names["row"]].to_numpy(int) - 1]
    return repeated.assign(**{name: added[name].array for name in added.columns})


def summarize(
    results: "pd.DataFrame",
    *,
    by: str | None = None,
    aspects: TopicsLike | None = None,
    positive: Collection[str] = (),
    negative: Collection[str] = (),
) -> "pd.DataFrame":
    """One row per topic of what `analyze` returned, or per group and topic with `by`."""
    import pandas as pd

    options: dict[str, Any] = {"topics": as_topics(aspects), "stances": Stances(positive, negative)}
    summary = summarise(_rows(results), by=by, max_topics=None, **options)
    columns = ["topic", "reviews", "praise", "complaints", "neutral", "share", "low", "high"]
    rows = [
        [view.name] * bool(by)
        + [t.name, t.reviews, t.praise, t.complaints, t.neutral, t.share, *t.interval]
        + [[word for word, _ in t.said(side, 5)] for side in list(Stance)[:2]]
        for view in (summary.views[1:] if by else summary.views)
        for t in view.topics.values()
    ]
    return pd.DataFrame(rows, columns=[by] * bool(by) + [*columns, "praised_as", "criticised_as"])


def report(
    results: "pd.DataFrame",
    path: str | Path,
    *,
    title: str = "What customers like and dislike",
    by: str | None = None,
    date: str | None = None,
    date_format: str | None = None,
    id_column: str | None = None,
    aspects: TopicsLike | None = None,
    positive: Collection[str] = (),
    negative: Collection[str] = (),
) -> None:
    """Write the HTML report of what `analyze` returned."""
    check_output(Path(path), suffixes=PAGE_SUFFIXES)
    summary = summarise(
        _rows(results),
        by=by,
        date=date,
        date_format=date_format,
        id_column=id_column,
        topics=as_topics(aspects),
        stances=Stances(positive, negative),
    )
    write_page(summary, title, Path(path))


def _values(series: "pd.Series") -> Iterator[Any]:
    """With None for each of the ways in which pandas says that a value is missing."""
    return (None if gap else value for value, gap in zip(series, series.isna(), strict=True))


def _rows(frame: "pd.DataFrame") -> Rows:
    columns = [str(name) for name in frame.columns]

    def read() -> Iterator[Row]:
        cells = zip(*(_values(series) for _, series in frame.items()), strict=True)
        return (dict(zip(columns, row, strict=True)) for row in cells)

    return Rows("The DataFrame", columns, read)
