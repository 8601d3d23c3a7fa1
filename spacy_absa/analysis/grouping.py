"""Which row of the report an aspect belongs to, and which rows might be one."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from .terms import lemma, plain
from .topics import Topics

# These stand for something that the review names elsewhere, or not at all.
_VAGUE_WORDS = """
    i me we us you he him she her they them it its this that these those one ones mine ours both
    all any some each other others another which what who there here the a an thing things stuff
    everything anything something nothing everyone everybody anyone someone nobody lot bit way
    itself themselves my our your their overall
    of and or to in on at for with as by from is are was were be has have had do does did not very
"""
_VAGUE = frozenset(_VAGUE_WORDS.split())
# "Sound quality" is about the sound.
_ATTRIBUTES = ("quality", "size", "life", "area", "level", "options", "selection")
_MAX_TOPIC_CHARS = 60
# The letter by which "flavour" and "flavor", or "ambiance" and "ambience", differ.
_SPELLING = re.compile(r"(?<=[a-z]{2}o)(?<!\b[a-z]{2}o)u(?=rs?\b)|(?<=i)[ae](?=nce\b)")
_ALIKE = 0.86


class Grouper:
    """Maps an aspect to its row's key: the user's topic if it has one, or else its lemma."""

    def __init__(self, topics: Topics | None = None) -> None:
        self.names = {_squeezed(name): name for name in topics or {}}
        self._keys = {
            _squeezed(form): _squeezed(name)
            for name, wordings in (topics or {}).items()
            for wording in (name, *wordings)
            for form in (wording, lemma(wording))
        }

    def key(self, words: str, topic: str | None, asked: bool) -> str | None:
        """None for pronouns and fragments, unless the topic is one that the user `asked` for."""
        topic = topic or lemma(words)
        key = _squeezed(topic)
        if own := self._keys.get(key) or (not asked and self._keys.get(_squeezed(words))):
            return own
        if asked:
            self.names.setdefault(key, topic)
            return key
        return key if _is_informative(topic) else None


def _squeezed(term: str) -> str:
    """Equal for "leg room", "leg-room" and "legroom", and for "colour" and "color"."""
    return _SPELLING.sub("", plain(term)).replace(" ", "")


def _is_informative(topic: str) -> bool:
    is_word = re.search(r"[^\W\d]", topic) and (len(topic) > 1 or not topic.isascii())
    return bool(is_word) and topic not in _VAGUE and len(topic) <= _MAX_TOPIC_CHARS


def suggest_topics(counts: Mapping[str, int], known: Topics | None = None) -> Topics:
    """Each term under a commoner one that it contains or is spelled like, if there is one."""
    topics = {name: list(wordings) for name, wordings in (known or {}).items()}
    parents = {lemma(name): name for name in topics}
    for term in sorted(counts, key=counts.__getitem__, reverse=True):
        if term in topics:
            continue
        words = term.split()
        # The last words are usually the head: "hotel staff" is staff before it is hotel.
        parts = [words[cut:] for cut in range(1, len(words))] + [words[:-1]]
        if len(words) > 1 and words[-1] in _ATTRIBUTES:
            parts.reverse()
        related = [parents[key] for part in parts if (key := lemma(" ".join(part))) in parents]
        if not related and len(term) > 4:
            same_start = [key for key in parents if key[:2] == term[:2]]
            related = [parents[key] for key in get_close_matches(term, same_start, 1, _ALIKE)]
        if related:
            topics[related[0]].append(term)
        else:
            topics[term] = []
            parents[lemma(term)] = term
    return topics
