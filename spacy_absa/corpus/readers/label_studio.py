"""Label Studio's JSON export. Its `predictions` are not gold, and are never read."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..review import Aspect, CharRange, Review
from .source import BadRecord, Place, Source, as_object, list_in, objects_in
from .spans import checked_text, label, locate, make_review


def recognises(source: Source) -> bool:
    return source.has_key("annotations", "completions") and source.has_key("data")


def read(source: Source) -> Iterator[Review]:
    return read_tasks(source, source.objects)


def read_tasks(source: Source, tasks: Iterable[tuple[Place, dict[str, Any]]]) -> Iterator[Review]:
    for place, task in tasks:
        with source.record(place):
            annotations = objects_in(task, "annotations") + objects_in(task, "completions")
            done = [a for a in annotations if not (a.get("was_cancelled") or a.get("skipped"))]
            if not done:
                source.notes["tasks left out, as they were skipped or never annotated"] += 1
                continue
            done = [annotation for annotation in done if annotation.get("ground_truth")] or done
            data = as_object(task.get("data"), '"data"')
            reviews = {_review(source, data, objects_in(a, "result")) for a in done}
            if len(reviews) > 1:
                raise BadRecord("its annotations disagree. Keep one, or mark one as ground truth.")
            yield reviews.pop()


def _review(source: Source, data: dict[str, Any], results: list[dict[str, Any]]) -> Review:
    text = _text(data, [str(result.get("to_name")).lower() for result in results])
    marks: dict[str, dict[CharRange, list[Any]]] = {"labels": {}, "choices": {}}
    for result in results:
        value = as_object(result.get("value", {}), '"value"')
        kind = next((kind for kind in marks if kind in value), None)
        if kind is None or "start" not in value:
            source.notes["results left out, as they are not labelled spans"] += 1
            continue
        # The editor writes a line break in its copy of the words as a backslash and an n.
        term = str(value.get("text") or "").replace("\\n", "\n")
        span = locate(source, text, value["start"], value.get("end"), term)
        marks[kind].setdefault(span, []).extend(list_in(value, kind))
    aspects = []
    # A project may label a span "Aspect", and then ask for its polarity as a per-region choice.
    for (start, end), names in (marks["labels"] | marks["choices"]).items():
        labels = set(map(label, names)) or {None}
        if len(labels) > 1:
            raise BadRecord(f"{text[start:end]!r} has several labels: {names}. Keep one.")
        aspects.append(Aspect(start, end, labels.pop()))
    return make_review(text, aspects)


def _text(data: dict[str, Any], tag_names: list[str]) -> str:
    """The export does not say which field the project showed, unless its tag has that name."""
    strings = [key for key, value in data.items() if isinstance(value, str)]
    keys = [key for key in (*tag_names, "text") if key in strings][:1]
    keys = keys or [key for key in strings if any(map(str.isalpha, data[key]))]
    if len(keys) != 1:
        raise BadRecord(f'cannot tell which of {list(data)} is the text. Name it "text".')
    return checked_text(data[keys[0]])
