"""Results as plain data on the Doc, and the extensions that read them.

A record is stored the way a Span extension stores its value, under the aspect's character
offsets, and holds its opinions relative to the aspect. In that form spaCy serialises it, shifts it
in `Doc.from_docs` and leaves it right after retokenization.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc, Span

from ..corpus.review import ASPECTS, Aspect, CharRange
from ..features.windows import TokenRange
from .span_group import AnchoredGroup, expand

_PREFIX = ("._.", "absa")


def write(doc: Doc, aspects: Iterable[tuple[TokenRange, Aspect]], group: str) -> None:
    """Replace the Doc's records, and mirror them in the span group."""
    for key in [key for key in doc.user_data if _is_record(key)]:
        del doc.user_data[key]
    spans = []
    for tokens, aspect in aspects:
        start = aspect.start
        _user_data(doc)[(*_PREFIX, start, aspect.end)] = {
            "polarity": aspect.polarity,
            "scores": aspect.scores,
            "opinions": [[first - start, last - start] for first, last in aspect.opinions or ()],
        }
        spans.append(Span(doc, *tokens, label=aspect.polarity or 0))
    doc.spans[group] = AnchoredGroup(doc, name=group, spans=spans)


def read(doc: Doc) -> list[Aspect]:
    """The Doc's aspects as plain data, in text order."""
    records = sorted(_records(doc), key=lambda entry: entry[:2])
    if not records:
        # A DocBin without user data keeps only the span group.
        group = doc.spans.get(ASPECTS, ())
        return [Aspect(s.start_char, s.end_char, s.label_ or None, ()) for s in sorted(group)]
    n_chars = _n_chars(doc)
    return [
        Aspect(start, end, record["polarity"], _opinions(record, start, n_chars), record["scores"])
        for start, end, record in records
    ]


def _user_data(doc: Doc) -> dict[Any, Any]:
    """spaCy types its keys as strings, though its own extensions use tuples."""
    return doc.user_data


def _is_record(key: Any) -> bool:
    return isinstance(key, tuple) and key[:2] == _PREFIX


def _n_chars(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


def _records(doc: Doc) -> Iterator[tuple[int, int, dict[str, Any]]]:
    # `Span.as_doc` also copies the records that lie outside the span.
    n_chars = _n_chars(doc)
    for key, record in _user_data(doc).items():
        if _is_record(key) and key[2] >= 0 and key[3] <= n_chars:
            yield key[2], key[3], record


def _opinions(record: dict[str, Any], start: int, n_chars: int) -> tuple[CharRange, ...]:
    shifted = ((start + first, start + last) for first, last in record["opinions"])
    return tuple((first, last) for first, last in shifted if first >= 0 and last <= n_chars)


def _record_of(span: Span) -> tuple[int, dict[str, Any]] | None:
    """The span's record and the character at which it starts."""
    doc, first, last = span.doc, span.start_char, span.end_char
    if record := _user_data(doc).get((*_PREFIX, first, last)):
        return first, record
    # Merged tokens widen an aspect beyond its record, and can join two aspects in one span.
    widened = [
        (start, record)
        for start, end, record in _records(doc)
        if first <= start and end <= last
        if (cover := expand(doc, start, end)).start == span.start and cover.end == span.end
    ]
    return max(widened, key=lambda entry: entry[1]["polarity"] == span.label_, default=None)


def get_aspects(doc: Doc) -> list[Span]:
    return [expand(doc, aspect.start, aspect.end, aspect.polarity or 0) for aspect in read(doc)]


def get_polarity(span: Span) -> str | None:
    if found := _record_of(span):
        return found[1]["polarity"]
    for aspect in span.doc.spans.get(ASPECTS, ()):
        if (aspect.start, aspect.end) == (span.start, span.end):
            return aspect.label_ or None
    return None


def get_polarity_scores(span: Span) -> dict[str, float] | None:
    found = _record_of(span)
    return dict(found[1]["scores"]) if found and found[1]["scores"] else None


def get_opinions(span: Span) -> list[Span]:
    if not (found := _record_of(span)):
        return []
    start, record = found
    return [expand(span.doc, *chars) for chars in _opinions(record, start, _n_chars(span.doc))]


def register_extensions(*, force: bool) -> None:
    """Without `force`, another library's extension of the same name is left alone."""
    extensions: list[tuple[Any, str, Any]] = [
        (Doc, "aspects", get_aspects),
        (Span, "polarity", get_polarity),
        (Span, "polarity_scores", get_polarity_scores),
        (Span, "opinions", get_opinions),
    ]
    for owner, name, getter in extensions:
        if force or not owner.has_extension(name):
            owner.set_extension(name, getter=getter, force=True)
