"""Reading a Doc word by word after `merge_noun_chunks` or `merge_entities` joined its tokens.

The models learn from single words, and miss aspects in the average of a whole phrase.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass

from spacy.tokens import Doc

from .windows import TokenRange

_WORD = re.compile(r"(\S+|\s+)( ?)")


@dataclass
class Unmerged:
    """Token i of the original Doc is `doc[first_words[i]:first_words[i + 1]]`."""

    doc: Doc
    first_words: list[int]

    def to_words(self, span: TokenRange) -> TokenRange:
        return self.first_words[span[0]], self.first_words[span[1]]

    def to_tokens(self, span: TokenRange) -> TokenRange:
        starts = self.first_words
        return bisect_right(starts, span[0]) - 1, bisect_right(starts, span[1] - 1)


def unmerge(doc: Doc) -> Unmerged:
    """Split tokens at their spaces. A phrase's last word takes its place in the tree."""
    parts = [_WORD.findall(token.text_with_ws) for token in doc]
    first_words = [0]
    for own in parts:
        first_words.append(first_words[-1] + len(own))
    heads, deps = [], []
    for token, own in zip(doc, parts, strict=True):
        inner = len(own) - 1
        heads += [first_words[token.i + 1] - 1] * inner + [first_words[token.head.i + 1] - 1]
        deps += ["compound"] * inner + [token.dep_]
    parsed = doc.has_annotation("DEP")
    words = Doc(
        doc.vocab,
        [word for own in parts for word, _ in own],
        [bool(space) for own in parts for _, space in own],
        heads=heads if parsed else None,
        deps=deps if parsed else None,
    )
    return Unmerged(words, first_words)
