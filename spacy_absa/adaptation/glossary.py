"""ProToDoG: Faralli and Navigli (2013), "Growing Multi-Domain Glossaries from a Few Seeds using
Probabilistic Topic Models".

Each round retrieves pages for some (term, hypernym) pairs, learns the markup around the pairs that
it knows, harvests whatever else has that markup, filters the glosses with a topic model, and takes
the best new terms as the next queries.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import AbsaError
from ..host import DEFAULT_HOST, load_host
from .harvesting import Definition, Pattern, bare_term, definitions, mentions, term_key, words
from .pages import Page, blocks
from .retrieval import PageFolder, Retriever
from .topic_model import Gloss, TopicModel

Pair = tuple[str, str]

TAGGER = ("tok2vec", "transformer", "tagger", "morphologizer", "attribute_ruler")
HYPERNYM_REACH = 200
BACKGROUND_BLOCKS_PER_PAGE = 40


class Entry(NamedTuple):
    term: str
    gloss: str
    hypernym: str
    score: float
    page: str


class _Origin(NamedTuple):
    """A definition's page, and how many known pairs vouched for its pattern there."""

    page: str
    support: int


@dataclass
class _Domain:
    starting: Sequence[Pair]
    queries: list[Pair]
    entries: list[Entry] = field(default_factory=list)
    asked: set[str] = field(default_factory=set)
    harvest: dict[Definition, _Origin] = field(default_factory=dict)
    # For each starting term, the most starting pairs in any list that defines it.
    most_company: Counter[str] = field(default_factory=Counter)

    def collect(
        self, pages: Mapping[str, Mapping[Pattern, list[Definition]]], min_known: float
    ) -> None:
        """Harvest the patterns that surround a known term and a gloss with its hypernym.

        The paper takes them all, but a long list matches a pair or two by chance. So a pattern
        must hold enough known pairs for its length, or be where a starting pair is most at home.
        """
        learned = [(entry.term, entry.hypernym) for entry in self.entries if entry.hypernym]
        starting, known = _by_term(self.starting), _by_term([*self.starting, *learned])
        lists = [
            (address, found, _confirmed(found, starting))
            for address, patterns in pages.items()
            for found in patterns.values()
        ]
        for _, _, terms in lists:
            self.most_company |= Counter(dict.fromkeys(terms, len(terms)))
        for address, found, terms in lists:
            at_home = any(2 * len(terms) > self.most_company[term] for term in terms)
            support = len(_confirmed(found, known))
            if at_home or support >= max(1, min_known * len(found)):
                for definition in found:
                    self.harvest.setdefault(definition, _Origin(address, support))

    def choose_queries(self, count: int) -> None:
        self.asked.update(term_key(term) for term, _ in self.queries)
        unused = (e for e in self.entries if e.hypernym and term_key(e.term) not in self.asked)
        self.queries = [(entry.term, entry.hypernym) for entry in islice(unused, count)]


def _by_term(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    hypernyms = defaultdict(list)
    for term, hypernym in pairs:
        hypernyms[term_key(term)].append(hypernym)
    return hypernyms


def _confirmed(found: list[Definition], hypernyms: Mapping[str, list[str]]) -> set[str]:
    """The terms that are defined with their hypernym."""
    keyed = ((term_key(term), gloss) for term, gloss in found)
    return {key for key, gloss in keyed for h in hypernyms.get(key, ()) if mentions(gloss, h)}


def grow_glossaries(
    pairs: Mapping[str, Sequence[Pair]],
    retriever: Retriever,
    *,
    rounds: int = 5,
    queries_per_round: int = 5,
    min_known: float = 0.1,
    threshold: float = 0.5,
    topic_filter: bool = True,
    background: Iterable[Page] | None = None,
    nlp: Language | None = None,
) -> dict[str, list[Entry]]:
    """Each domain's entries, the most typical first, from its starting (term, hypernym) pairs.

    min_known: the share of a further list's entries that must be known before it is harvested.
    threshold: the share of a gloss that must belong to its domain's topic.
    background: with a single domain, pages of other text to tell it from. A `PageFolder` supplies
        its own.
    nlp: gives stop words, and the nouns that serve as hypernyms.
    """
    if min(rounds, queries_per_round) < 1 or not (0 <= min_known <= 1 and 0 <= threshold <= 1):
        raise AbsaError("Rounds and queries must be at least 1, and the two shares from 0 to 1.")
    _check(pairs)
    reader = _GlossReader(nlp or load_host(DEFAULT_HOST, TAGGER))
    domains = [_Domain(own, list(own)) for own in pairs.values()]
    if background is None and isinstance(retriever, PageFolder):
        background = retriever.sample()
    other_pages = list(background or ()) if len(domains) == 1 else []
    parsed: dict[str, dict[Pattern, list[Definition]]] = {}
    for _ in range(rounds):
        for name, domain in zip(pairs, domains, strict=True):
            pages = {p.address: p for query in domain.queries for p in retriever.search(*query)}
            parsed |= {a: definitions(page) for a, page in pages.items() if a not in parsed}
            domain.collect({address: parsed[address] for address in pages}, min_known)
            if not domain.harvest:
                raise AbsaError(_nothing_found(name, domain.starting, len(pages)))
        model = _fit(domains, other_pages, reader)
        for topic, domain in enumerate(domains):
            scored = []
            for definition in domain.harvest:
                scores = model.scores(reader.content_words(definition))
                if not topic_filter or max(scores) == scores[topic] >= threshold:
                    scored.append((definition, scores[topic]))
            domain.entries = _ranked(scored, domain.harvest, reader)
            domain.choose_queries(queries_per_round)
    return {name: domain.entries for name, domain in zip(pairs, domains, strict=True)}


def term_topics(glossaries: Mapping[str, Sequence[Entry]]) -> dict[str, list[str]]:
    """A topic per domain, with its terms as wordings. A shared term goes to its best domain."""
    topics: dict[str, list[str]] = {name: [] for name in glossaries}
    taken = {name.casefold() for name in glossaries}
    entries = [(name, entry) for name, own in glossaries.items() for entry in own]
    for name, entry in sorted(entries, key=lambda pair: -pair[1].score):
        wording = bare_term(entry.term)
        if words(wording) and wording.casefold() not in taken:
            taken.add(wording.casefold())
            topics[name].append(wording)
    return topics


class _GlossReader:
    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._hypernyms: dict[Definition, str] = {}

    def content_words(self, texts: Iterable[str]) -> list[str]:
        stop_words = self._nlp.Defaults.stop_words
        return [w for text in texts for w in words(text) if w not in stop_words and not w.isdigit()]

    def hypernyms(self, wanted: Sequence[Definition]) -> list[str]:
        new = [definition for definition in wanted if definition not in self._hypernyms]
        docs = self._nlp.pipe(definition.gloss[:HYPERNYM_REACH] for definition in new)
        for definition, doc in zip(new, docs, strict=True):
            self._hypernyms[definition] = _hypernym(definition.term, doc)
        return [self._hypernyms[definition] for definition in wanted]


def _hypernym(term: str, gloss: Doc) -> str:
    """The head of the first noun term that is not the defined one.

    Without a tagger it is the first content word.
    """
    own = set(words(term))
    for token in gloss:
        if not token.is_alpha or token.is_stop or token.lower_ in own:
            continue
        if not token.pos_:
            return token.lower_
        if token.pos_ == "NOUN":
            *_, head = takewhile(lambda word: word.pos_ == "NOUN", gloss[token.i :])
            return head.lower_ if head.is_alpha and head.lower_ not in own else token.lower_
    return ""


def _fit(domains: list[_Domain], other_pages: list[Page], reader: _GlossReader) -> TopicModel:
    claims = defaultdict(list)
    for topic, domain in enumerate(domains):
        for definition, origin in domain.harvest.items():
            claims[definition].append((-origin.support, topic))
    glosses = [
        Gloss(reader.content_words(definition), [topic for _, topic in sorted(own)])
        for definition, own in claims.items()
    ]
    used = {origin.page for domain in domains for origin in domain.harvest.values()}
    background = [
        Gloss(reader.content_words([block.text]), [len(domains)])
        for page in other_pages
        if page.address not in used
        for block in blocks(page)[:BACKGROUND_BLOCKS_PER_PAGE]
    ]
    return TopicModel(glosses + background, len(domains) + bool(background))


def _ranked(
    scored: list[tuple[Definition, float]],
    origins: Mapping[Definition, _Origin],
    reader: _GlossReader,
) -> list[Entry]:
    """One entry for each term: the first that was harvested."""
    firsts: dict[str, tuple[Definition, float]] = {}
    for definition, score in scored:
        firsts.setdefault(definition.term.casefold(), (definition, score))
    hypernyms = reader.hypernyms([definition for definition, _ in firsts.values()])
    entries = [
        Entry(*definition, hypernym, score, origins[definition].page)
        for (definition, score), hypernym in zip(firsts.values(), hypernyms, strict=True)
    ]
    return sorted(entries, key=lambda entry: -entry.score)


def _check(pairs: Mapping[str, Sequence[Pair]]) -> None:
    if not pairs or not all(pairs.values()):
        raise AbsaError("Every domain needs at least one starting (term, hypernym) pair.")
    for name, own in pairs.items():
        for pair in own:
            if isinstance(pair, str) or len(pair) != 2 or not all(map(words, pair)):
                raise AbsaError(f"{name}: {pair!r} is not a term and its hypernym, both in words.")


def _nothing_found(name: str, starting: Sequence[Pair], n_pages: int) -> str:
    term, hypernym = starting[0]
    cause = f"{n_pages} pages mention its pairs, but none defines one. " if n_pages else ""
    return (
        f"No page found for the domain {name!r}. {cause}A page must list a starting term, such as "
        f"{term!r}, with a gloss that contains its hypernym, {hypernym!r}."
    )
