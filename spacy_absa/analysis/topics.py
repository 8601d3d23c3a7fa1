"""The topics file: one topic a line, with the wordings that count as a mention of it.

    # A line that starts with "#" is a comment.
    delivery: courier, shipping
    battery

A topic's name is one of its wordings.
"""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import AbsaError
from ..tables import DEFAULT_ENCODING, read_lines

if TYPE_CHECKING:
    from spacy.language import Language

Topics = dict[str, list[str]]
# A topics file, the names of topics, or each name with its wordings.
TopicsLike = str | Path | Iterable[str] | Mapping[str, Iterable[str]]

# An item is bare, or a JSON string if it holds one of the marks that structure a line.
_ITEM = re.compile(r'\s*("(?:[^"\\]|\\.)*"(?=\s*(?:[:,;\t]|$))|[^:,;\t]*) *([:,;\t]|$)')
_NEEDS_QUOTES = re.compile(r'[:,;\t\r\n]|^["#]')


def read_topics(path: str | Path, *, encoding: str = DEFAULT_ENCODING) -> Topics:
    """Each topic's wordings, in the file's order and without the topic's own name."""
    topics: Topics = {}
    names: dict[str, str] = {}
    for number, line in enumerate(read_lines(Path(path), encoding), start=1):
        line = line.strip()
        if line.startswith("#"):
            continue
        matches = list(_ITEM.finditer(line))
        items = [item for match in matches if (item := _unquote(match[1].strip()))]
        if not items:
            continue
        if not matches[0][1].strip() or any(match[2] == ":" for match in matches[1:]):
            raise AbsaError(
                f"{path}, line {number}: write one topic a line, as in "
                f"'delivery: courier, shipping', not {line[:80]!r}."
            )
        name = names.setdefault(items[0].casefold(), items[0])
        topics[name] = list(dict.fromkeys([*topics.get(name, []), *items[1:]]))
    if not topics:
        raise AbsaError(f"{path} has no topics. Write one a line: 'delivery: courier, shipping'.")
    return topics


def as_topics(given: TopicsLike | None) -> Topics | None:
    if given is None:
        return None
    if isinstance(given, str | Path):
        try:
            return read_topics(given)
        except AbsaError as error:
            # The --encoding that its message suggests is that of the reviews.
            if isinstance(error.__cause__, UnicodeError):
                raise AbsaError(f"The topics file {given} must be saved as UTF-8.") from error
            raise
    pairs = given.items() if isinstance(given, Mapping) else ((name, ()) for name in given)
    topics = {name: [own] if isinstance(own, str) else list(own) for name, own in pairs}
    if not topics:
        raise AbsaError("There are no topics. Name some, or leave them out to find all aspects.")
    return topics


def write_topics(
    topics: Mapping[str, Iterable[str]], path: str | Path, *, comment: str = ""
) -> None:
    """Write what `read_topics` reads, under the lines of `comment`."""
    lines = [f"# {line}".rstrip() for line in comment.splitlines()]
    for name, wordings in topics.items():
        others = ", ".join(_quote(wording) for wording in wordings if wording != name)
        lines.append(f"{_quote(name)}: {others}" if others else _quote(name))
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def ruler_patterns(topics: Mapping[str, Iterable[str]], nlp: "Language") -> list[dict[str, Any]]:
    """`span_ruler` patterns that label each wording with its topic, whatever its case."""
    return [
        {"label": name, "pattern": [{"LOWER": token.lower_} for token in nlp.make_doc(wording)]}
        for name, wordings in topics.items()
        for wording in dict.fromkeys([name, *wordings])
    ]


def _quote(item: str) -> str:
    return json.dumps(item, ensure_ascii=False) if _NEEDS_QUOTES.search(item) else item


def _unquote(item: str) -> str:
    try:
        return json.loads(item) if item.startswith('"') else item
    except json.JSONDecodeError:
        return item
