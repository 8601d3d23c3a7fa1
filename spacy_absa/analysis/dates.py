"""Reading a column of dates in whichever way it is spelled, and cutting time into periods."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from ..errors import AbsaError

_MISSING = {"", "n/a", "na", "none", "null", "nan", "nat", "unknown", "-", "0000-00-00"}
_TIME = re.compile(r"(?:T|,? +(?:at )?)\d{1,2}:\d{2}.*")
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|(?<=sep)t\b")
_CLEAR_FORMATS = (
    *("%Y %m %d", "%Y %m", "%m %Y", "%Y"),
    *(f"%d {month} {year}" for month in ("%b", "%B") for year in ("%Y", "%y")),
    *(f"{month} {rest}" for month in ("%b", "%B") for rest in ("%d %Y", "%Y")),
)
_NUMERIC_ORDERS = (("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y"))
_EXCEL_EPOCH = date(1899, 12, 30)
_MAX_PERIODS = 40


def read_dates(cells: Iterable[str], date_format: str | None = None) -> dict[str, date]:
    """The date of each cell that has one. Day and month come in one order throughout."""
    values = [cell for cell in dict.fromkeys(cells) if cell.strip().casefold() not in _MISSING]
    if date_format:
        formats = [date_format]
        given = {v: _parse(v.strip(), formats) or _parse(_day_part(v), formats) for v in values}
        return _complete(given)
    spellings = {value: _words(_day_part(value)) for value in values}
    days = {words: _clear_date(words) for words in spellings.values()}
    unclear = [words for words, day in days.items() if day is None]
    orders = [{words: _parse(words, order) for words in unclear} for order in _NUMERIC_ORDERS]
    if all(all(order.values()) for order in orders) and orders[0] != orders[1]:
        value = next(v for v, w in spellings.items() if orders[0].get(w) != orders[1].get(w))
        mark = next(char for char in value.strip() if not char.isdigit())
        year = "%Y" if re.search(r"\d{4}", value) else "%y"
        raise AbsaError(
            f"The date {value!r} could have the day or the month first. Add --date-format "
            f"'%d{mark}%m{mark}{year}' or --date-format '%m{mark}%d{mark}{year}'."
        )
    days |= max(orders, key=lambda order: sum(map(bool, order.values())))
    return _complete({value: days[words] for value, words in spellings.items()})


def _complete(days: dict[str, date | None]) -> dict[str, date]:
    for value, day in days.items():
        if day is None:
            raise AbsaError(
                f"Cannot read the date {value[:40]!r}. Correct or empty the cell, or describe the "
                "dates with an option such as --date-format '%d/%m/%Y'."
            )
    return {value: day for value, day in days.items() if day}


def _day_part(value: str) -> str:
    return _TIME.sub("", value.strip())


def _words(value: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", _FILLER.sub("", value.casefold())))


def _parse(value: str, formats: Iterable[str]) -> date | None:
    for candidate in formats:
        with suppress(ValueError, re.error):
            return datetime.strptime(value, candidate).date()
    return None


def _clear_date(words: str) -> date | None:
    if not (number := re.fullmatch(r"([0-9]{5,})(?: [0-9]+)?", words)):
        return _parse(words, _CLEAR_FORMATS)
    digits = number[1]
    if len(digits) == 5:
        return _EXCEL_EPOCH + timedelta(int(digits))
    if len(digits) in (9, 10, 12, 13):
        seconds = int(digits) // (1000 if len(digits) > 10 else 1)
        return datetime.fromtimestamp(seconds, UTC).date()
    return _parse(digits, ["%Y%m%d" if len(digits) == 8 else "%Y%m"])


def periods(days: Collection[date]) -> tuple[str, list[str], dict[date, int]]:
    """The finest unit that gives a readable chart, its periods' names, and each day's period."""
    if not days:
        return "", [], {}
    first, last = min(days), max(days)
    fitting = (unit for unit, (n, _) in _UNITS.items() if n(last) - n(first) < _MAX_PERIODS)
    unit = next(fitting, "year")
    number, name = _UNITS[unit]
    shown = list(range(number(first), number(last) + 1))
    if len(shown) > _MAX_PERIODS:
        # A stray date in 1900 must not add a century of empty years.
        shown = sorted(set(map(number, days)))
    return unit, list(map(name, shown)), {day: shown.index(number(day)) for day in days}


def _day_name(ordinal: int) -> str:
    day = date.fromordinal(ordinal)
    return f"{day.day} {day:%b %Y}"


# How to number a day's period, and how to name the period of a number.
_UNITS: dict[str, tuple[Callable[[date], int], Callable[[int], str]]] = {
    "day": (date.toordinal, _day_name),
    "week": (lambda day: (day.toordinal() - 1) // 7, lambda n: _day_name(n * 7 + 1)),
    "month": (
        lambda day: day.year * 12 + day.month - 1,
        lambda n: f"{date(n // 12, n % 12 + 1, 1):%b %Y}",
    ),
    "quarter": (
        lambda day: day.year * 4 + (day.month - 1) // 3,
        lambda n: f"Q{n % 4 + 1} {n // 4}",
    ),
    "year": (lambda day: day.year, str),
}
