"""Finding the user's own topics in a text."""

import re
from collections.abc import Iterable, Mapping

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.review import CharRange
from .terms import noun_lemma

# Tokens are cut further because spaCy leaves "pizza.the" whole. Hyphens count as spaces.
_UNIT = re.compile(r"\w+|[^\w\s-]")


class TopicMatcher:
    """Matches whole words, in any case, singular or plural. The longest wording wins."""

    def __init__(self, topics: Mapping[str, Iterable[str]], nlp: Language) -> None:
        self._topics: dict[tuple[str, ...], dict[str, None]] = {}
        for name, wordings in topics.items():
            for wording in (name, *wordings):
                if words := _units(nlp.make_doc(wording))[0]:
                    self._topics.setdefault(words, {})[name] = None
        self._lengths = sorted({len(words) for words in self._topics}, reverse=True)
        self._first_words = {words[0] for words in self._topics}

    def __call__(self, doc: Doc) -> list[tuple[CharRange, str]]:
        """Each mention's characters and topic. A wording of two topics is listed for both."""
        words, ranges = _units(doc)
        found: list[tuple[CharRange, str]] = []
        free_from = 0
        for first, word in enumerate(words):
            if first < free_from or word not in self._first_words:
                continue
            for length in self._lengths:
                wording = words[first : first + length]
                if names := self._topics.get(wording):
                    free_from = first + len(wording)
                    chars = ranges[first][0], ranges[free_from - 1][1]
                    found += [(chars, name) for name in names]
                    break
        return found


def _units(doc: Doc) -> tuple[tuple[str, ...], list[CharRange]]:
    matches = [(token.idx, match) for token in doc for match in _UNIT.finditer(token.text)]
    lang = doc.lang_
    words = tuple(noun_lemma(match[0], lang) for _, match in matches)
    return words, [(start + match.start(), start + match.end()) for start, match in matches]
