"""Every place on a page that could be a term with its gloss, grouped by the markup around it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from .pages import SEPARATOR, Block, Page, blocks, could_be_term

_TERM_TAGS = ("dt", "h", "td", "th")
_QUALIFIER = re.compile(r"(?<=\S)\s+\([^()]*\)")
_WORD = re.compile(r"\w+")


class Pattern(NamedTuple):
    """The markup before the term, between term and gloss, and after the gloss."""

    left: str
    middle: str
    right: str


class Definition(NamedTuple):
    term: str
    gloss: str


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def bare_term(term: str) -> str:
    """As it is used in a text: "Index (relation)" is "Index"."""
    return _QUALIFIER.sub("", term)


def term_key(term: str) -> str:
    return " ".join(words(bare_term(term))) or term


def word_forms(word: str) -> tuple[str, ...]:
    """A word and what may be its plural."""
    return word, f"{word}s", f"{word}es", f"{word.removesuffix('y')}ies"


def mentions(gloss: str, hypernym: str) -> bool:
    text = f" {' '.join(words(gloss))} "
    return any(f" {form} " in text for form in word_forms(" ".join(words(hypernym))))


def definitions(page: Page) -> dict[Pattern, list[Definition]]:
    found: dict[Pattern, list[Definition]] = {}
    own = blocks(page)
    for pattern, term, gloss in (*_within_blocks(own), *_across_blocks(own)):
        term = term.strip().rstrip(":： ")
        if could_be_term(term) and _WORD.search(gloss) and pattern.left.split()[0] != "pre":
            found.setdefault(pattern, []).append(Definition(term, gloss.strip()))
    # Tables of contents and lists of options have the markup of a glossary, but not its shape.
    return {pattern: own for pattern, own in found.items() if _reads_like_glossary(own)}


def _reads_like_glossary(own: list[Definition]) -> bool:
    """Most of the terms are words, and most of the glosses are longer than their terms."""
    wordy = sum(term[0].isalpha() for term, _ in own)
    longer = sum(len(words(gloss)) > len(words(term)) for term, gloss in own)
    return 2 * min(wordy, longer) > len(own)


def _within_blocks(own: list[Block]) -> Iterator[tuple[Pattern, str, str]]:
    """A term that is set off by an inline element or a separator, and the rest of its block."""
    for block in own:
        if block.lead and block.text.startswith(block.lead):
            gloss = block.text.removeprefix(block.lead).lstrip(" :.-–—=\t：")
            yield Pattern(block.tag, f"</{block.lead_tag}>", block.tag), block.lead, gloss
        if separator := SEPARATOR.search(block.text):
            term, gloss = block.text[: separator.start()], block.text[separator.end() :]
            middle = ":" if ":" in separator[0] else "-"
            yield Pattern(block.tag, middle, block.tag), term, gloss


def _across_blocks(own: list[Block]) -> Iterator[tuple[Pattern, str, str]]:
    """A term that fills a block, and the next block. Terms listed together share their gloss."""
    following = None
    for block in reversed(own):
        if following is not None:
            # Where the tag does not say that this is a term, only its type face does.
            set_off = not block.tag.startswith(_TERM_TAGS) and block.lead == block.text
            left = f"{block.tag} {block.lead_tag}" if set_off else block.tag
            # Many pages put only their longer glosses in paragraphs.
            middle = following.before.replace("<dd><p>", "<dd>")
            right = "dd" if middle.endswith("<dd>") else following.tag
            # In a menu or a table of contents, each short item is followed by another.
            alike = block.tag == following.tag and (not set_off or following.lead == following.text)
            if not (alike and could_be_term(following.text)):
                yield Pattern(left, middle, right), block.text, following.text
        shares_gloss = block.before == "</dt><dt>"
        if not shares_gloss:
            following = block
