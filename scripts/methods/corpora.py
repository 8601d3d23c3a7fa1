"""The parsed corpora and word vectors that all runs share, so that no run needs a parser."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vectors import Vectors
from spacy.vocab import Vocab

from spacy_absa.corpus.docs import parse_reviews, save_docs
from spacy_absa.corpus.editing import fingerprints, without
from spacy_absa.corpus.readers import read_reviews
from spacy_absa.corpus.review import CharRange, Review
from spacy_absa.host import PARSER, load_host
from spacy_absa.vectors import read_vectors

from .. import datasets
from ..datasets import DataSet
from ..fetch import DATA

WORK = Path("work/methods")
VECTORS = WORK / "vectors"
VECTOR_SOURCE = "en_core_web_lg"
# Rounding the vectors to this step makes the folder compress to a quarter.
VECTOR_STEP = 1 / 256
PARTS = ("train", "dev", "test")
LEAKY = "rest-pooled-leaky"

# For each SemEval file: its opinion words, and the lines (from 1) that belong to no sentence.
_OPINION_FILES = {
    "Laptop_Train_v2.xml": ("train_laptop", (16, 829, 2832)),
    "Laptops_Test_Gold.xml": ("test_laptop", ()),
    "Restaurants_Train_v2.xml": ("train_restaurant_updated", ()),
    "Restaurants_Test_Gold.xml": ("test_restaurant", ()),
}


def _semeval_with_opinions(path: Path) -> Iterator[Review]:
    name, extra = _OPINION_FILES[path.name]
    lines = (DATA / "rncrf-opinions" / name).read_text(encoding="utf-8").splitlines()
    lines = [line for number, line in enumerate(lines, start=1) if number not in extra]
    for review, line in zip(read_reviews(path, "semeval"), lines, strict=True):
        yield replace(review, opinion_terms=locate_opinions(review.text, line))


def locate_opinions(text: str, line: str) -> tuple[CharRange, ...]:
    """Where the terms of "word +1, two words -1" stand as whole words. The longest term wins."""
    entries = [] if line.strip() == "NIL" else line.split(",")
    terms = {re.sub(r"[+-]\d\s*$", "", entry).strip() for entry in entries} - {""}
    if not terms:
        return ()
    pattern = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    return tuple(m.span() for m in re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text, re.IGNORECASE))


def _tokenised(format: str, path: Path) -> Iterator[Review]:
    return map(datasets.as_typed, read_reviews(path, format))


def _tagged(name: str) -> DataSet:
    train, test = (f"span-absa/{name}_{part}.txt" for part in ("train", "test"))
    return DataSet(partial(_tokenised, "word-tags"), (train,), None, test)


SETS = {
    **{name: replace(s, read=_semeval_with_opinions) for name, s in datasets.SEMEVAL14.items()},
    "twitter": DataSet(
        partial(_tokenised, "three-line"),
        ("twitter-acl14/train.raw",),
        None,
        "twitter-acl14/test.raw",
    ),
    "rest-pooled": _tagged("rest_total"),
    LEAKY: _tagged("rest_total"),
    "tweets-fold1": _tagged("twitter1"),
}


def corpus_path(name: str, part: str, *, judged_only: bool = False) -> Path:
    """`judged_only` leaves out the sentences that have no aspect to judge."""
    return WORK / name / f"{part}{'-judged' * judged_only}.spacy"


def read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    return list(DocBin().from_disk(path).get_docs(vocab))


def prepare() -> None:
    """Make whatever is missing."""
    missing = [name for name in SETS if not corpus_path(name, PARTS[-1], judged_only=True).exists()]
    if missing:
        host = load_host(keep=(*PARSER, "tagger", "attribute_ruler"))
        for name in missing:
            for part, reviews in zip(PARTS, _splits(name), strict=True):
                docs = list(parse_reviews(host, reviews))
                judged = (d for d in docs if any(span.label for span in d.spans["aspects"]))
                save_docs(docs, corpus_path(name, part))
                save_docs(judged, corpus_path(name, part, judged_only=True))
    if not VECTORS.exists():
        _extract_vectors()


def _splits(name: str) -> tuple[list[Review], list[Review], list[Review]]:
    splits = datasets.load(DATA, {name: SETS[name]})
    train, dev, test = splits.train[name], splits.dev[name], splits.test[name]
    if name == LEAKY:
        # As published, with test sentences in it. The table shows what that adds.
        train = without(SETS[name].read(DATA / SETS[name].train[0]), fingerprints(dev))
    return train, dev, test


def _extract_vectors() -> None:
    """A pipeline with just the vectors of these corpora's words."""
    vocab = Vocab()
    docs = (d for name in SETS for part in PARTS for d in read_docs(corpus_path(name, part), vocab))
    forms = {token.text for doc in docs for token in doc}
    wanted = forms | {form.lower() for form in forms}
    found = {word: vector for word, vector in read_vectors(VECTOR_SOURCE) if word in wanted}
    # The lower-case vector is read only for a form that has none of its own.
    words = sorted({form if form in found else form.lower() for form in forms} & set(found))
    table = np.array([found[word] for word in words], dtype=np.float32)
    extract = spacy.blank("en")
    extract.vocab.vectors = Vectors(
        strings=extract.vocab.strings,
        data=(table / VECTOR_STEP).round() * VECTOR_STEP,
        keys=[extract.vocab.strings.add(word) for word in words],
    )
    partial_folder = VECTORS.with_suffix(".partial")
    extract.to_disk(partial_folder)
    partial_folder.rename(VECTORS)
