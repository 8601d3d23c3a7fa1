"""The report as one HTML page that needs nothing else."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment

from ..files import whole_file
from .stance import Stance
from .summary import Summary, View
from .tally import MAX_QUOTES, Tally, midpoint

PAGE_SUFFIXES = (".html", ".htm")
MAX_PAGE_BYTES = 4_500_000
_TOPICS_WITH_ALL_QUOTES = 50
_WORDS = 8
_WORDINGS = 6


def write_page(summary: Summary, title: str, path: Path) -> None:
    with whole_file(path) as unfinished:
        unfinished.write_bytes(render_page(summary, title))


def render_page(summary: Summary, title: str) -> bytes:
    """The page, with as many quotes as its size limit has room for."""
    folder = files(__package__) / "page"
    script = "\n".join((folder / name).read_text("utf-8") for name in ("charts.js", "report.js"))
    template = Environment(autoescape=True).from_string((folder / "report.html").read_text("utf-8"))
    fixed = {
        "title": title,
        "summary": summary,
        "style": (folder / "report.css").read_text("utf-8"),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    for n_quotes in (MAX_QUOTES, 8, 5, 3, 2, 1, 0):
        data = json.dumps(_data(summary, n_quotes), ensure_ascii=False, separators=(",", ":"))
        # Without "<", no review can end the script element that holds the data.
        page = template.render(fixed, data=data.replace("<", "\\u003c")).encode(errors="replace")
        if len(page) <= MAX_PAGE_BYTES:
            break
    return page


def _data(summary: Summary, n_quotes: int) -> dict[str, Any]:
    views = [_view(view, n_quotes) for view in summary.views]
    return {"unit": summary.unit, "periods": summary.periods, "views": views}


def _view(view: View, n_quotes: int) -> dict[str, Any]:
    topics = [
        _topic(view, key, tally, n_quotes if rank < _TOPICS_WITH_ALL_QUOTES else -(-n_quotes // 3))
        for rank, (key, tally) in enumerate(view.topics.items())
    ]
    keys = {id(tally): key for key, tally in view.topics.items()}
    return {
        "name": view.name,
        "reviews": view.reviews,
        "byPeriod": view.by_period,
        "midpoint": midpoint(view.by_period),
        "liked": [keys[id(tally)] for tally in view.leaders(Stance.PRAISE)],
        "disliked": [keys[id(tally)] for tally in view.leaders(Stance.COMPLAINT)],
        "topics": topics,
    }


def _topic(view: View, key: str, tally: Tally, n_quotes: int) -> dict[str, Any]:
    topic = {
        "key": key,
        "name": tally.name,
        "reviews": tally.reviews,
        "wordings": [wording for wording, _ in tally.wordings.most_common(_WORDINGS)],
        "share": tally.share and round(tally.share, 6),
        "interval": [round(bound, 6) for bound in tally.interval],
        "trend": tally.complaint_trend(view.by_period),
    }
    for stance in Stance:
        own_quotes = min(n_quotes, 3) if stance == Stance.NEUTRAL else n_quotes
        topic[stance.name.lower()] = _side(tally, stance, own_quotes)
    return topic


def _side(tally: Tally, stance: Stance, n_quotes: int) -> dict[str, Any]:
    side = tally.sides[stance]
    return {
        "reviews": side.reviews,
        "byPeriod": side.by_period,
        "words": tally.said(stance, _WORDS),
        "quotes": side.quotes[:n_quotes],
    }
