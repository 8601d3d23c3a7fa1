"""Reducing an aspect's wording to its lemma, so that "the Batteries" is "battery".

Aspects are nearly always nouns, so a dictionary look-up of each distinct word does the job of a
tagger and lemmatizer, which would take longer than the rest of the analysis.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from ..host import DEFAULT_HOST, load_host

_LEADING = re.compile(
    r"^(?:(?:the|an|a(?! (?:c|la)\b)|this|that|these|those|my|our|your|his|her|their|its) )+"
)
_TRAILING = re.compile(r"'s?$|(?: (?:the|at|of|for|with|and|or|is|was))+$")
_EDGES = re.compile(r"^[\s.,;:!?\"'()\[\]*/~]+|[\s.,;:!?\"'()\[\]*/~]+$")
_SINGULAR_LOOKS = ("us", "is")
# Common words that both the dictionary and the rules get wrong.
_IRREGULAR = {
    **{"men": "man", "women": "woman", "teeth": "tooth", "lenses": "lens"},
    **{word: word for word in ("lens", "news", "series", "species")},
}


def plain(term: str) -> str:
    """The wording without differences of case, spacing, hyphens and outer punctuation."""
    term = unicodedata.normalize("NFKC", term).casefold().replace("’", "'")
    return _EDGES.sub("", " ".join(term.replace("-", " ").split())) or term


def bare(term: str) -> str:
    """An English wording without "the", "my", "'s" or a dangling "of"."""
    return _TRAILING.sub("", _LEADING.sub("", plain(term))) or term


def lemma(term: str, lang: str = "en") -> str:
    """An aspect can also be a verb: "it worked well" and "it works well" are one topic."""
    word = noun_lemma(term, lang)
    if lang != "en" or " " in word or len(word) < 5 or not word.endswith("ed"):
        return word
    nouns, _ = _dictionary()
    stems = [word, word[:-1], re.sub(r"(?<=([^ls]))\1ed$|ed$", "", word)]
    return next((stem for stem in stems if stem in nouns), word)


@lru_cache(maxsize=20_000)
def noun_lemma(term: str, lang: str = "en") -> str:
    """Languages other than English keep their endings."""
    if lang != "en":
        return plain(term)
    rest, space, last = bare(term).rpartition(" ")
    return rest + space + _singular(last)


def _singular(word: str) -> str:
    nouns, irregular = _dictionary()
    if word in irregular:
        return irregular[word]
    if not word.endswith("s") or word.endswith("ss") or len(word) < 3:
        return word
    if word in nouns and (len(word) == 3 or word.endswith(_SINGULAR_LOOKS)):
        return word
    stems = [word[:-1], re.sub("ies$", "y", word), re.sub("(?<=[sxzhoi])es$", "", word)]
    if known := [stem for stem in stems if stem != word and stem in nouns]:
        return known[0]
    if word in nouns or word.endswith(_SINGULAR_LOOKS):
        return word
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub(r"(?<=..)ies$", "y", word))


@cache
def _dictionary() -> tuple[frozenset[str], dict[str, str]]:
    """The English pipeline's nouns and irregular plurals; without it, only the rules apply."""
    import spacy

    if not spacy.util.is_package(DEFAULT_HOST):
        return frozenset(), _IRREGULAR
    lemmatizer: Any = load_host(keep=["lemmatizer"]).get_pipe("lemmatizer")
    nouns = frozenset(lemmatizer.lookups.get_table("lemma_index")["noun"])
    plurals = lemmatizer.lookups.get_table("lemma_exc")["noun"].items()
    # "Data" and "panini" are better known than their singulars, and "dive" is a word of its own.
    irregular = {
        plural: singular
        for plural, (singular, *_) in plurals
        if plural != singular and plural not in nouns and not plural.endswith(("a", "i"))
    }
    return nouns, irregular | _IRREGULAR
