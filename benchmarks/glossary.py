"""ProToDoG on the documentation of Python, PostgreSQL and Git, against their own glossaries.

    apt-get download python3.11-doc postgresql-doc-15 git-doc
    apt-get download python-django-doc python-celery-doc python-astropy-doc
    python -m benchmarks.glossary FOLDER UNSEEN_FOLDER

Unpack the first three into FOLDER and the others into UNSEEN_FOLDER, each with `dpkg -x`. The
harvester's rules were developed with the first three among others, and never with the last three.

An entry is right if the domain's glossary has its term, and the glossary's definition has most of
the words of its gloss.
"""

import random
import sys
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

from lxml import html
from spacy.language import Language

from scripts.figures import Figures
from spacy_absa.adaptation.glossary import TAGGER, Entry, Pair, grow_glossaries
from spacy_absa.adaptation.harvesting import words
from spacy_absa.adaptation.retrieval import PageFolder
from spacy_absa.host import load_host

from .files import save

GLOSSARY_PAGES = {
    "python": "python3*/html/glossary.html",
    "postgresql": "postgresql-doc-*/html/glossary.html",
    "git": "git-doc/gitglossary.html",
}
UNSEEN_PAGES = {name: f"*{name}-doc/html/glossary.html" for name in ("django", "celery", "astropy")}
# Written down before the first run, and not changed since.
PAIRS = {
    "python": [
        *[("decorator", "function"), ("generator", "function"), ("iterator", "object")],
        *[("lambda", "function"), ("metaclass", "class")],
    ],
    "postgresql": [
        *[("foreign key", "constraint"), ("tablespace", "location"), ("view", "relation")],
        *[("autovacuum", "process"), ("trigger", "function")],
    ],
    "git": [
        *[("bare repository", "directory"), ("branch", "line"), ("blob object", "object")],
        *[("fast-forward", "merge"), ("tag", "ref")],
    ],
}
DRAWS = 10
MIN_OVERLAP = 0.8

Gold = dict[str, str]


def read_gold(path: Path) -> Gold:
    """By the pages' known structure, independently of the harvester."""
    gold = {}
    for term in html.parse(path).xpath("//dt[not(ancestor::dd)][following-sibling::dd]"):
        name = " ".join(term.text_content().replace("¶", "").split())
        gold[name.casefold()] = term.xpath("following-sibling::dd")[0].text_content()
    return gold


def is_right(entry: Entry, gold: Gold) -> bool:
    definition = set(words(gold.get(entry.term.casefold(), "")))
    return mean(word in definition for word in words(entry.gloss)) >= MIN_OVERLAP


def score(found: Mapping[str, Sequence[Entry]], gold: Mapping[str, Gold]) -> dict[str, float]:
    right = sum(is_right(entry, gold[name]) for name, own in found.items() for entry in own)
    n_found, n_gold = sum(map(len, found.values())), sum(len(gold[name]) for name in found)
    precision, recall = round(right / max(n_found, 1), 3), round(right / n_gold, 3)
    return {"found": n_found, "gold": n_gold, "precision": precision, "recall": recall}


def draw_pairs(gold: Gold, nlp: Language, rng: random.Random) -> list[Pair]:
    """Any five terms, however ambiguous, each with the first noun of its definition."""
    pairs = []
    for term in rng.sample([term for term in gold if words(term)], len(gold) // 2):
        nouns = [t.text for t in nlp(gold[term][:200]) if t.pos_ == "NOUN" and t.is_alpha]
        pairs += [(term, noun) for noun in nouns if noun.casefold() not in term][:1]
        if len(pairs) == 5:
            break
    return pairs


def with_random_pairs(folder: PageFolder, gold: Mapping[str, Gold], nlp: Language) -> Figures:
    rng = random.Random(0)
    draws = [{name: draw_pairs(own, nlp, rng) for name, own in gold.items()} for _ in range(DRAWS)]
    figures = {}
    for name, topic_filter in (("random pairs", True), ("random pairs, no filter", False)):
        runs = [
            score(grow_glossaries(pairs, folder, nlp=nlp, topic_filter=topic_filter), gold)
            for pairs in draws
        ]
        figures[name] = {
            f"{label}_{key}": round(summarise([run[key] for run in runs]), 3)
            for key in ("precision", "recall")
            for label, summarise in (("mean", mean), ("lowest", min))
        }
    return figures


def read_golds(root: str, pages: Mapping[str, str]) -> dict[str, Gold]:
    return {name: read_gold(next(Path(root).rglob(page))) for name, page in pages.items()}


def main(root: str, unseen_root: str) -> None:
    gold, nlp = read_golds(root, GLOSSARY_PAGES), load_host(keep=TAGGER)
    began = time.process_time()
    folder = PageFolder(root)
    grow = partial(grow_glossaries, retriever=folder, nlp=nlp)
    found = grow(PAIRS)
    figures = {
        "run": {"pages": len(folder.paths), "cpu_seconds": round(time.process_time() - began, 1)},
        "all": score(found, gold),
        **{name: score({name: own}, gold) for name, own in found.items()},
        "all, no filter": score(grow(PAIRS, topic_filter=False), gold),
        "each domain alone": score({n: grow({n: own})[n] for n, own in PAIRS.items()}, gold),
        **with_random_pairs(folder, gold, nlp),
    }
    unseen = with_random_pairs(PageFolder(unseen_root), read_golds(unseen_root, UNSEEN_PAGES), nlp)
    figures |= {f"unseen packages, {name}": own for name, own in unseen.items()}
    save("glossary", figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
