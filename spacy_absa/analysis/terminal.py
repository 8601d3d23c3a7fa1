"""Reviews and summaries for a terminal. Users' text is never read as markup or control codes."""

import io
import re
import sys
from collections.abc import Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from .quotes import split_marked
from .rows import Row
from .stance import Stance, usual_stance
from .summary import Summary, View, counted
from .tally import Tally, midpoint

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LOOKS = {
    Stance.PRAISE: ("+", "green"),
    Stance.COMPLAINT: ("-", "red"),
    Stance.NEUTRAL: ("o", "yellow"),
    None: ("*", "cyan"),
}
_BAR = 8


def open_console() -> Console:
    # A legacy console or a redirection on Windows cannot encode every character of a review.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    return Console()


def safe(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub(" ", text), style)


def review_lines(record: Row) -> Iterator[Text]:
    """The review with its aspects in colour, then a line per aspect."""
    aspects = record["aspects"]
    if "error" in record:
        yield safe(record["text"][:200] + " …")
        yield safe(f"  ! {record['error']}", "red")
        return
    looks = [_LOOKS[usual_stance(aspect["polarity"] or "")] for aspect in aspects]
    marks = [
        ((a["start"], a["end"]), f"bold {c}") for a, (_, c) in zip(aspects, looks, strict=True)
    ]
    marks += [((o["start"], o["end"]), "underline") for a in aspects for o in a["opinions"]]
    parts = split_marked(record["text"], marks)
    yield Text.assemble(*(safe(words, "" if style == "text" else style) for style, words in parts))
    names = [_aspect_name(aspect, asked="not_mentioned" in record) for aspect in aspects]
    for aspect, name, (sign, colour) in zip(aspects, names, looks, strict=True):
        verdict = f"  {sign} {name:<{max(map(len, names))}}  {aspect['polarity']:<8}"
        opinions = ", ".join(opinion["text"] for opinion in aspect["opinions"])
        details = f"  {aspect['score']:.2f}  {opinions}".rstrip()
        yield Text.assemble(safe(verdict, colour), safe(details, "dim"))
    if record.get("not_mentioned"):
        yield safe(f"  not mentioned: {', '.join(record['not_mentioned'])}", "dim")
    elif not aspects:
        yield safe("  no aspects", "dim")


def _aspect_name(aspect: Row, *, asked: bool) -> str:
    is_other_wording = asked and aspect["topic"].casefold() != aspect["text"].casefold()
    return f"{aspect['topic']} ({aspect['text']})" if is_other_wording else aspect["text"]


def summary_parts(summary: Summary, top: int) -> Iterator[RenderableType]:
    overall, *groups = summary.views
    yield safe(
        f"{counted(overall.reviews, 'review')}, {counted(summary.n_topics, 'topic')}", "bold"
    )
    yield from _verdict(overall)
    if overall.topics:
        yield _table(list(overall.topics.values())[:top])
    for view in groups:
        yield safe(f"{view.name} ({counted(view.reviews, 'review')})", "bold")
        yield from _verdict(view)
    for tally in overall.topics.values():
        if trend := tally.complaint_trend(overall.by_period):
            since = summary.periods[midpoint(overall.by_period)]
            yield safe(
                f"Complaints about {tally.name}: {trend[0]:.1%} of reviews before {since}, "
                f"{trend[1]:.1%} since."
            )
    yield from (safe(note, "dim") for note in summary.notes)


def _verdict(view: View) -> Iterator[Text]:
    for title, stance in (("Liked:     ", Stance.PRAISE), ("Complaints:", Stance.COMPLAINT)):
        leaders = (f"{t.name} ({t.sides[stance].reviews:,})" for t in view.leaders(stance, 4))
        yield Text.assemble((title, _LOOKS[stance][1]), " ", safe(", ".join(leaders) or "nothing"))


def _table(tallies: list[Tally]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("Topic", max_width=24, overflow="fold")
    table.add_column("Complain", justify="right", no_wrap=True)
    table.add_column("Praise", no_wrap=True)
    table.add_column("Positive (95%)", justify="right", no_wrap=True)
    table.add_column("Said", overflow="fold")
    longest = max(max(tally.praise, tally.complaints, 1) for tally in tallies)

    def bar(n: int, colour: str) -> tuple[str, str]:
        return "█" * round(_BAR * n / longest), colour

    for tally in tallies:
        low, high = tally.interval
        share = (
            "" if tally.share is None else f"{tally.share:.0%} ({100 * low:.0f}-{100 * high:.0f})"
        )
        said = [
            safe(word, _LOOKS[stance][1])
            for stance in (Stance.PRAISE, Stance.COMPLAINT)
            for word, _ in tally.said(stance, 1)
        ]
        table.add_row(
            safe(tally.name),
            Text.assemble(f"{tally.complaints:,} ", bar(tally.complaints, "red")),
            Text.assemble(bar(tally.praise, "green"), f" {tally.praise:,}"),
            share if tally.reviews else "not mentioned",
            Text(" / ").join(said),
        )
    return table
