"""Prodigy's `db-out` JSON lines, with spans that are labelled by polarity."""

from collections.abc import Iterator
from dataclasses import replace

from ..review import Aspect, Review
from .source import Source, objects_in
from .spans import checked_text, label, locate, make_review

# These ask about one suggestion, and say nothing of the text's other aspects.
_YES_OR_NO_VIEWS = ("ner", "spans")


def recognises(source: Source) -> bool:
    return source.has_key("spans")


def read(source: Source) -> Iterator[Review]:
    for place, task in source.objects:
        with source.record(place):
            if label(task.get("answer", "accept")) != "accept":
                source.notes["tasks left out, as they were not accepted"] += 1
                continue
            text, aspects = checked_text(task.get("text")), []
            for span in objects_in(task, "spans"):
                stated = span.get("start"), span.get("end"), span.get("text")
                chars = locate(source, text, *stated, unit="code-points")
                aspects.append(Aspect(*chars, label(span.get("label"))))
            complete = task.get("_view_id") not in _YES_OR_NO_VIEWS
            yield replace(make_review(text, aspects), complete=complete)
