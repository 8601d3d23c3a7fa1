"""From results to ranked topics: overall, per group and over time.

The results are read twice, first to count every topic and then to gather quotes for the top ones,
so that memory does not grow with the text.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..corpus.review import CharRange
from ..errors import AbsaError
from ..tables import column_key
from .dates import periods, read_dates
from .grouping import Grouper
from .quotes import nearby_opinions
from .rows import Row, Rows, as_text
from .saved import as_nested
from .stance import Stance, Stances
from .tally import Mention, Source, Tally
from .topics import Topics

MAX_TOPICS = 500
MAX_GROUPS = 20
_TOPICS_PER_GROUP = 60
_SHARED_TOPICS = 40
_ID_NAMES = ("id", "review id", "reviewid")
_MAX_LABEL_CHARS = 60


@dataclass
class View:
    """All reviews, or those of one group. `topics` has the most discussed first."""

    name: str
    reviews: int
    by_period: list[int]
    topics: dict[str, Tally]

    def leaders(self, stance: Stance, n: int = 5) -> list[Tally]:
        """The topics that are liked, or disliked, by many and by a large share."""
        sided = [
            tally
            for tally in self.topics.values()
            if (tally.praise > tally.complaints if stance == Stance.PRAISE else tally.complaints)
        ]
        chosen = sorted(sided, key=lambda tally: -tally.weight(stance))[:n]
        return sorted(chosen, key=lambda tally: -tally.sides[stance].reviews)


@dataclass
class Summary:
    """`views` starts with all reviews. `notes` say what was left out."""

    views: list[View]
    n_topics: int
    by: str | None = None
    unit: str = ""
    periods: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def summarise(
    rows: Rows,
    *,
    by: str | None = None,
    date: str | None = None,
    date_format: str | None = None,
    id_column: str | None = None,
    topics: Topics | None = None,
    stances: Stances | None = None,
    max_topics: int | None = MAX_TOPICS,
) -> Summary:
    rows = as_nested(rows)
    by, date = by and rows.column(by, "--by"), date and rows.column(date, "--date")
    ids = [name for name in rows.columns if column_key(name) in _ID_NAMES]
    id_column = rows.column(id_column, "--id-column") if id_column else next(iter(ids), None)
    reader = _Reader(rows, Grouper(topics), Stances() if stances is None else stances)
    census = _Census()
    for _, row, mentions in reader:
        census.add(_group(row, by), as_text(row.get(date)) if date else "", mentions)
    if unused := reader.stances.unused_names():
        known = ", ".join(filter(None, reader.stances))
        raise AbsaError(f"No result has the label {unused[0]!r}. The labels are: {known}.")

    days = read_dates(census.dates, date_format)
    unit, period_names, period_of = periods(set(days.values()))
    views = census.views(len(period_names), max_topics, reader.grouper, grouped=bool(by))
    notes = _notes(reader, census, by)
    if date and (undated := sum(n for cell, n in census.dates.items() if cell not in days)):
        notes.append(f"{counted(undated, 'review')} without a date: not in the trends.")

    for number, row, mentions in reader:
        group, day = _group(row, by), days.get(as_text(row.get(date))) if date else None
        row_id = as_text(row.get(id_column))[:_MAX_LABEL_CHARS] if id_column else ""
        label = [f"{id_column} {row_id}" if row_id else f"row {number}", group, str(day or "")]
        period = period_of[day] if day else None
        source = Source(row["text"], " · ".join(filter(None, label)), period)
        for view in filter(None, [views[None], views.get(group.casefold())]):
            if source.period is not None:
                view.by_period[source.period] += 1
            for key in mentions.keys() & view.topics.keys():
                view.topics[key].add(source, mentions[key])
    _name_topics(list(views.values()), reader.grouper)
    return Summary(list(views.values()), len(census.topics), by, unit, period_names, notes)


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def _group(row: Row, by: str | None) -> str:
    return (" ".join(as_text(row.get(by)).split()) or "(blank)") if by else ""


@dataclass
class _Reader:
    """Iterates over (row number, row, each topic's mentions), and counts what it leaves out."""

    rows: Rows
    grouper: Grouper
    stances: Stances
    left_out: Counter[str] = field(default_factory=Counter)

    def __iter__(self) -> Iterator[tuple[int, Row, dict[str, list[Mention]]]]:
        self.left_out.clear()
        for number, row in enumerate(self.rows, start=1):
            try:
                if row.get("error") or not row["text"].strip():
                    self.left_out["error" if row.get("error") else "empty"] += 1
                    continue
                mentions = self._mentions(row)
            except AbsaError:
                raise
            except (KeyError, TypeError, AttributeError, ValueError) as error:
                raise AbsaError(
                    f"{self.rows.name}, row {number}: expected a text and its aspects, each with "
                    "a start and an end inside the text, as `spacy-absa analyze` writes them."
                ) from error
            yield number, row, mentions

    def _mentions(self, row: Row) -> dict[str, list[Mention]]:
        text, asked = row["text"], "not_mentioned" in row
        for topic in row.get("not_mentioned") or ():
            self.grouper.key(topic, topic, asked)
        mentions: dict[str, list[Mention]] = {}
        for aspect in row["aspects"]:
            chars = _chars(aspect, text)
            key = self.grouper.key(text[slice(*chars)], aspect.get("topic"), asked)
            if key is None:
                self.left_out["vague"] += 1
                continue
            linked = [_chars(opinion, text) for opinion in aspect.get("opinions") or ()]
            opinions = nearby_opinions(text, chars, linked)
            stance = self.stances[as_text(aspect.get("polarity"))]
            mention = Mention(chars, opinions, stance, float(aspect.get("score") or 1))
            mentions.setdefault(key, []).append(mention)
        return mentions


def _chars(span: dict[str, Any], text: str) -> CharRange:
    if not 0 <= span["start"] < span["end"] <= len(text):
        raise ValueError(span)
    return int(span["start"]), int(span["end"])


class _Census:
    """How many reviews there are of each topic, group and date. Groups ignore letter case."""

    def __init__(self) -> None:
        self.topics: Counter[str] = Counter()
        self.dates: Counter[str] = Counter()
        self.groups: Counter[str] = Counter()
        self._group_names: dict[str, str] = {}
        self._group_topics: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, group: str, date: str, mentions: dict[str, list[Mention]]) -> None:
        self.topics.update(mentions.keys())
        self.dates[date] += 1
        self.groups[group.casefold()] += 1
        self._group_names.setdefault(group.casefold(), group[:_MAX_LABEL_CHARS])
        self._group_topics[group.casefold()].update(mentions.keys())

    def views(
        self, n_periods: int, max_topics: int | None, grouper: Grouper, *, grouped: bool
    ) -> dict[str | None, View]:
        """Empty tallies of the topics to show, under None for all reviews and under each group."""

        def view(name: str, reviews: int, keys: list[str]) -> View:
            return View(name, reviews, [0] * n_periods, {key: Tally() for key in keys})

        # The user's own topics are shown even if nobody mentions them.
        top = [key for key, _ in self.topics.most_common(max_topics)] + list(grouper.names)
        views: dict[str | None, View] = {None: view("All reviews", self.groups.total(), top)}
        for group, n in self.groups.most_common(MAX_GROUPS if max_topics else None) * grouped:
            own = self._group_topics[group]
            keys = [key for key, _ in own.most_common(max_topics and _TOPICS_PER_GROUP)]
            keys += [key for key in top[:_SHARED_TOPICS] if own[key]]
            views[group] = view(self._group_names[group], n, keys)
        return views


def _name_topics(views: list[View], grouper: Grouper) -> None:
    """A topic is called what the user calls it, or else what most reviews do."""
    names = dict(grouper.names)
    for view in views:
        view.topics = dict(sorted(view.topics.items(), key=lambda item: -item[1].reviews))
        for key, tally in view.topics.items():
            if key not in names:
                names[key] = tally.wordings.most_common(1)[0][0]
            tally.name = names[key]


def _notes(reader: _Reader, census: _Census, by: str | None) -> list[str]:
    left_out = reader.left_out
    notes = [
        (left_out["error"], "review", "could not be analysed"),
        (left_out["empty"], "row", "had no text"),
        (left_out["vague"], "mention", 'named no topic ("it", "this")'),
    ]
    lines = [f"{counted(n, noun)} {reason}: not counted." for n, noun, reason in notes if n]
    if len(census.groups) > MAX_GROUPS:
        lines.append(
            f"{by} has {len(census.groups):,} values: the {MAX_GROUPS} commonest are compared, "
            "and all count in the totals."
        )
    return lines
