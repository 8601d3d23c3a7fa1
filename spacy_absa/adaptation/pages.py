"""HTML and text pages as runs of text with the markup around them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from lxml import etree

_BLOCK_TAGS = {
    *("address", "article", "aside", "blockquote", "body", "br", "caption", "dd", "details"),
    *("div", "dl", "dt", "figcaption", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header"),
    *("hr", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th"),
    *("title", "tr", "ul"),
}
_HIDDEN_TAGS = ("script", "style", "template")
_INLINE_MARKS = re.compile(r"\*\*|`")
_LINE_MARKER = re.compile(r"(#+|[-*+•:]|\d+[.)])\s+")
_BOLD_START = re.compile(r"\*\*(.+?)\*\*")
_RULE = re.compile(r"([-=~^*_])\1{2,}")

# What stands between a term and a gloss on one line.
SEPARATOR = re.compile(r":+(?=\s)|\s[-=]+\s|[–—\t：]")
MAX_TERM_CHARS = 80
MAX_TERM_WORDS = 6


@dataclass(frozen=True)
class Page:
    """`address` identifies the page: a path or a URL."""

    address: str
    content: str
    is_html: bool = True


class Block(NamedTuple):
    """A paragraph, cell, heading or the like.

    `tag` holds it, `before` is the markup since the previous block, and `lead` is the text that an
    inline element, `lead_tag`, sets off at its start.
    """

    text: str
    tag: str
    before: str
    lead_tag: str = ""
    lead: str = ""


def could_be_term(text: str) -> bool:
    return 0 < len(text) <= MAX_TERM_CHARS and len(text.split()) <= MAX_TERM_WORDS


def title_and_text(page: Page) -> tuple[str, str]:
    if not page.is_html:
        return page.content.lstrip().partition("\n")[0], page.content
    if (root := _parse(page.content)) is None:
        return "", ""
    return " ".join(root.xpath("//title//text() | //h1//text()")), " ".join(root.itertext())


def blocks(page: Page) -> list[Block]:
    return _html_blocks(page.content) if page.is_html else _text_blocks(page.content)


def _parse(html: str) -> etree._Element | None:
    # As bytes, because lxml refuses text that declares an encoding.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    if root is not None:
        etree.strip_elements(root, *_HIDDEN_TAGS, with_tail=False)
    return root


def _squeeze(text: str) -> str:
    # Sphinx and MkDocs end each term with a pilcrow that links to it.
    return " ".join(text.replace("¶", "").split())


def _html_blocks(html: str) -> list[Block]:
    root = _parse(html)
    found: list[Block] = []
    open_tags, column = ["body"], 0
    text, before, lead = "", "", ("", "")
    for event, element in etree.iterwalk(root, ("start", "end")) if root is not None else ():
        tag, starts = element.tag, event == "start"
        if tag in _BLOCK_TAGS:
            if text := _squeeze(text):
                found.append(Block(text, open_tags[-1], before, *lead))
                before = ""
            text, lead = "", ("", "")
            before += f"<{tag}>" if starts else f"</{tag}>"
            if not starts:
                open_tags.pop()
            elif tag in ("td", "th"):
                # A cell's column is part of its markup, or any two cells in a row would fit.
                column += 1
                open_tags.append(f"{tag}{column}")
            elif tag == "dt":
                # A list inside a gloss is not the glossary.
                open_tags.append(tag + "+" * open_tags.count("dd"))
            else:
                column = 0 if tag == "tr" else column
                wraps = tag in ("p", "div") and open_tags[-1].startswith(("dt", "td", "th"))
                open_tags.append(open_tags[-1] if wraps else tag)
        elif starts and not lead[1] and not text.strip():
            lead = tag, _squeeze("".join(element.itertext()))
        text += (element.text if starts else element.tail) or ""
    return found


def _text_blocks(content: str) -> list[Block]:
    """Indentation, list marks, headings and bold type are a text file's markup."""
    found: list[Block] = []
    continuations: list[list[str]] = []
    after_gap, first_indent = True, 0
    for line in content.replace("\xa0", " ").splitlines():
        text = line.strip()
        if not text or _RULE.fullmatch(text):
            after_gap = True
            continue
        indent = len(line.expandtabs()) - len(line.expandtabs().lstrip())
        mark = ""
        if marker := _LINE_MARKER.match(text):
            mark, text = re.sub(r"\d+", "1", marker[1]), text[marker.end() :]
        bold = _BOLD_START.match(text)
        text = _INLINE_MARKS.sub("", text).strip()
        if after_gap or mark or bold or _begins_block(text, indent - first_indent, found[-1]):
            tag = f"{indent}{mark}"
            lead = ("b", _squeeze(_INLINE_MARKS.sub("", bold[1]))) if bold else ("", "")
            before = "" if after_gap or mark else "<br>"
            found.append(Block(text, tag, before, *lead))
            continuations.append([])
            first_indent = indent
        else:
            continuations[-1].append(text)
        after_gap = False
    return [
        block._replace(text=" ".join([block.text, *rest]))
        for block, rest in zip(found, continuations, strict=True)
    ]


def _begins_block(text: str, shift: int, above: Block) -> bool:
    """Whether a line does not continue the block above, from which it is indented by `shift`."""
    if shift < 0:
        return True
    if _begins_with_term(above.text):
        return shift == 0 and _begins_with_term(text)
    return could_be_term(above.text) and (shift > 0 or not above.before)


def _begins_with_term(line: str) -> bool:
    separator = SEPARATOR.search(line)
    return separator is not None and could_be_term(line[: separator.start()])
