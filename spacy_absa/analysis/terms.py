"""Reducing an aspect's wording to its lemma, so that "the Batteries" is "battery".

Aspects are nearly always nouns, so a dictionary look-up of each distinct word does the job of a
tagger and lemmatizer, which would take longer than the rest of the analysis.
"""

import re
import unicodedata
from functools import cache, lru_cache

_LEADING = re.compile(
    r"^(?:(?:the|an|a(?! [c/])|this|that|these|those|my|our|your|his|her|their|its) )+"
)
_POSSESSIVE = re.compile(r"'s?$")
_EDGES = re.compile(r"^[\s.,;:!?\"'()\[\]*/~]+|[\s.,;:!?\"'()\[\]*/~]+$")
_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
_SINGULAR_LOOKS = ("ss", "us", "is", "ous", "ics")


def plain(term: str) -> str:
    """The wording without differences of case, spacing, hyphens and outer punctuation."""
    term = unicodedata.normalize("NFKC", term).casefold().replace("’", "'")
    return _EDGES.sub("", " ".join(term.replace("-", " ").split())) or term


def bare(term: str) -> str:
    """An English wording without "the", "my" or "'s"."""
    return _POSSESSIVE.sub("", _LEADING.sub("", plain(term))) or term


@lru_cache(maxsize=20_000)
def lemma(term: str, lang: str = "en") -> str:
    """Languages other than English keep their endings."""
    if lang != "en":
        return plain(term)
    rest, space, last = bare(term).rpartition(" ")
    return rest + space + _singular(last)


def _singular(word: str) -> str:
    nouns, irregular = _dictionary()
    if not word.endswith("s"):
        return (
            irregular.get(word, word)
            if word not in nouns or word.endswith(("en", "eet", "eeth"))
            else word
        )
    if word.endswith("ss") or len(word) < 3:
        return word
    if word in nouns and (len(word) == 3 or word.endswith(_SINGULAR_LOOKS)):
        return word
    stems = [word.removesuffix(old) + new for old, new in _PLURAL_ENDINGS if word.endswith(old)]
    if known := [stem for stem in stems if stem in nouns]:
        # "lenses" has the rare singular "lense", and "buses" only "bus".
        return next((stem for stem in known if stem.endswith("s")), known[0])
    if word in nouns or word.endswith(_SINGULAR_LOOKS):
        return irregular.get(word, word)
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub(r"(?<=..)ies$", "y", word))


@cache
def _dictionary() -> tuple[frozenset[str], dict[str, str]]:
    """The English pipeline's nouns and irregular plurals; without it, only the rules apply."""
    import spacy

    from ..host import DEFAULT_HOST, load_host

    if not spacy.util.is_package(DEFAULT_HOST):
        return frozenset(), {}
    lookups = load_host(keep=["lemmatizer"]).get_pipe("lemmatizer").lookups  # type: ignore[attr-defined]
    irregular = lookups.get_table("lemma_exc")["noun"]
    nouns = frozenset(lookups.get_table("lemma_index")["noun"])
    return nouns, {plural: singulars[0] for plural, singulars in irregular.items()}
