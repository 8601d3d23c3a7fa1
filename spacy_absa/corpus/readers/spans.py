"""From what a file says about an aspect to the right characters, or an error."""

import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

from ..review import SURROGATE, Aspect, CharRange, Review
from .source import BadRecord, Source, expect
from .words import merge_opinions

# spaCy's own limit, `Language.max_length`.
MAX_TEXT_LENGTH = 1_000_000

# Thai, Japanese and Chinese, in which a word can end after any character.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_ACCENTS = "\u0300-\u036f"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[{_ACCENTS}])"
_INSIDE_WORD = re.compile(rf"(?<={_LETTER})(?={_LETTER})")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def checked_text(value: Any) -> str:
    text = expect(value, str, "the text")
    if len(text) > MAX_TEXT_LENGTH:
        raise BadRecord(f"the text is over {MAX_TEXT_LENGTH:,} characters long. Split it up.")
    if SURROGATE.search(text):
        raise BadRecord("the text holds half of a surrogate pair, such as a cut emoji. Remove it.")
    return text


def make_review(text: Any, aspects: Iterable[Aspect], scope: str | None = None) -> Review:
    return Review(checked_text(text), merge_opinions(aspects), scope=scope)


def label(value: Any) -> str | None:
    """The label in lower case; None if it is blank."""
    if isinstance(value, list | dict) or SURROGATE.search(str(value)):
        raise BadRecord(f"a label must be one word or number, not {repr(value)[:60]}.")
    return None if value is None else " ".join(_words(str(value))) or None


def whole_number(value: Any, name: str) -> int:
    """Spreadsheets and pandas write 4 as 4.0 in a column that has empty cells."""
    if value is None:
        raise BadRecord(f"{name} is missing.")
    if not (match := re.fullmatch(r"(\d{1,9})(?:[.,]0{1,2})?", str(value).strip())):
        raise BadRecord(f"{name} must be a whole number from 0 up, not {repr(value)[:60]}.")
    return int(match[1])


def find_term(text: str, term: str) -> CharRange:
    """The only place where the term stands as whole words, in any letter case."""
    forms = {term, normalize("NFC", term), normalize("NFD", term)}
    phrases = (r"\s+".join(map(re.escape, form.split())) for form in forms)
    pattern = re.compile("|".join(sorted(phrases)), re.IGNORECASE)
    places = [match.span() for match in pattern.finditer(text) if _on_words(text, match.span())]
    if not places or not term.strip():
        raise BadRecord(
            f"{term!r} is not a word or phrase of the text. Spell it as the text does, or give "
            "its start and end."
        )
    if len(places) > 1:
        listed = " or ".join(f"{start}-{end}" for start, end in places[:5])
        raise BadRecord(f"{term!r} occurs {len(places)} times. Give its start and end: {listed}.")
    return places[0]


def locate(
    source: Source, text: str, start: Any, end: Any, term: Any = None, *, unit: str | None = None
) -> CharRange:
    """The characters that offsets mean, without spaces at the edges.

    Browser-based tools count an emoji as two. `term`, or else word boundaries, show which way
    these offsets count; `unit` is the format's own rule, for when neither does.
    """
    stated = whole_number(start, "start"), whole_number(end, "end")
    readings = {"code-points": stated, "utf-16": _from_utf16(text, stated)}
    if source.offsets:
        readings = {source.offsets: readings[source.offsets]}
    # Spaces may have been put before the text after it was labelled.
    indent = len(text) - len(text.lstrip())
    moved = stated[0] + indent, stated[1] + indent
    if (
        indent
        and _fits(text, moved, term)
        and not any(_fits(text, s, term) for s in readings.values())
    ):
        source.notes["offsets that did not count the spaces before their text"] += 1
        return _trim(text, moved)
    fitting = {(s, e) for s, e in readings.values() if e <= len(text) and text[s:e].strip()}
    if not fitting:
        raise BadRecord(f"{start} to {end} holds no word of a text of {len(text)} characters.")
    if term is not None and str(term).strip():
        fitting = {span for span in fitting if _names(term, text, span)}
        if not fitting:
            raise BadRecord(
                f"{start} to {end} is {text[slice(*stated)][:60]!r}, not {term!r}. Offsets count "
                "characters from 0, and the end is exclusive."
            )
        fitting = {min(fitting, key=lambda span: not _on_words(text, span))}
    elif len(fitting) > 1:
        fitting = {span for span in fitting if _on_words(text, span)} or fitting
    if len(fitting) > 1 and unit is None:
        options = " or ".join(f"--offsets {u} ({text[s:e]!r})" for u, (s, e) in readings.items())
        raise BadRecord(f"{start} to {end} can be counted in two ways. Say which: {options}.")
    span = readings[unit] if len(fitting) > 1 and unit else fitting.pop()
    if span != stated:
        source.notes["offsets converted from UTF-16 units"] += 1
    if _trim(text, span) != span:
        source.notes["spans trimmed of spaces"] += 1
    return _trim(text, span)


def _words(text: str) -> list[str]:
    return normalize("NFKC", text).lower().split()


def _names(term: Any, text: str, span: CharRange) -> bool:
    return _words(text[slice(*span)]) == _words(str(term))


def _fits(text: str, span: CharRange, term: Any) -> bool:
    """Whether the span is the term or, without one, lies on word boundaries."""
    if not span[0] < span[1] <= len(text):
        return False
    return _names(term, text, span) if term else _on_words(text, _trim(text, span))


def _on_words(text: str, span: CharRange) -> bool:
    inner = text[slice(*span)]
    return inner == inner.strip() and not any(_INSIDE_WORD.match(text, edge) for edge in span)


def _from_utf16(text: str, span: CharRange) -> CharRange:
    pairs = [match.start() + n for n, match in enumerate(_ASTRAL.finditer(text, 0, span[1]))]
    start, end = (offset - sum(pair < offset for pair in pairs) for offset in span)
    return start, end


def _trim(text: str, span: CharRange) -> CharRange:
    inner = text[slice(*span)]
    return span[1] - len(inner.lstrip()), span[0] + len(inner.rstrip())
