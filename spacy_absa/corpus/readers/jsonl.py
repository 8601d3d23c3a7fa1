"""This package's JSON lines, which `analyze` writes: a text with its list of aspects."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..review import SCOPES, Aspect, CharRange, Review
from .source import FAILED_NOTE, Source, expect, objects_in
from .spans import checked_text, find_term, label, locate, make_review


def recognises(source: Source) -> bool:
    return source.has_key("aspects")


def read(source: Source) -> Iterator[Review]:
    for place, row in source.objects:
        if row.get("error") and not row.get("aspects"):
            source.notes[FAILED_NOTE] += 1
            continue
        with source.record(place):
            text = checked_text(row.get("text"))
            expect(row.get("aspects"), list, '"aspects"')
            aspects = [_aspect(source, text, entry) for entry in objects_in(row, "aspects")]
            review = make_review(
                text, aspects, row["scope"] if row.get("scope") in SCOPES else None
            )
            # `analyze --aspects` looks only for the aspects that it is asked about.
            partial = row.get("polarity_only") is True or "not_mentioned" in row
            yield replace(review, complete=not partial)


def _aspect(source: Source, text: str, entry: dict[str, Any]) -> Aspect:
    opinions = tuple(_span(source, text, opinion) for opinion in objects_in(entry, "opinions"))
    return Aspect(
        *_span(source, text, entry),
        label(entry.get("polarity", entry.get("label"))),
        None if entry.get("opinions") is None else opinions,
    )


def _span(source: Source, text: str, entry: dict[str, Any]) -> CharRange:
    start, end, term = entry.get("start"), entry.get("end"), entry.get("text", entry.get("term"))
    if start is None and end is None:
        return find_term(text, expect(term, str, 'the "text" of a span without offsets'))
    return locate(source, text, start, end, term, unit="code-points")


def as_row(review: Review) -> dict[str, Any]:
    """What `read` turns back into the review."""

    def span(start: int, end: int) -> dict[str, Any]:
        return {"start": start, "end": end, "text": review.text[start:end]}

    row: dict[str, Any] = {"text": review.text, "aspects": []}
    for aspect in review.aspects:
        row["aspects"].append({**span(*aspect.chars), "polarity": aspect.polarity})
        if aspect.opinions is not None:
            row["aspects"][-1]["opinions"] = [span(*chars) for chars in aspect.opinions]
    if review.scope:
        row["scope"] = review.scope
    if not review.complete:
        row["polarity_only"] = True
    return row
