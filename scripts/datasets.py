"""The public data sets, their splits, and the cleaning that makes them one training pool."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from spacy_absa.corpus.editing import fingerprint, fingerprints, substitute, without
from spacy_absa.corpus.readers import read_reviews
from spacy_absa.corpus.review import CharRange, Review

from . import research_formats as formats

DEV_PERCENT = 10

_semeval = partial(read_reviews, format="semeval")
_aste = partial(read_reviews, format="aste")


def _mams(path: Path) -> list[Review]:
    """MAMS draws span boundaries its own way, so it teaches polarity only."""
    return [replace(review, complete=False) for review in _semeval(path)]


@dataclass(frozen=True)
class DataSet:
    """Without a dev file, a tenth of the training sentences is held out by their fingerprint.

    That holds out the same sentences from sets that label the same text, like SemEval and ASTE.
    """

    read: Callable[[Path], Iterable[Review]]
    train: tuple[str, ...] = ()
    dev: str | None = None
    test: str | None = None


def _aste_set(name: str) -> DataSet:
    train, dev, test = (f"aste-v2/{name}/{part}_triplets.txt" for part in ("train", "dev", "test"))
    return DataSet(_aste, (train, dev), None, test)


def _standard(read: Callable[[Path], Iterable[Review]], pattern: str, *parts: str) -> DataSet:
    train, dev, test = (pattern.format(part) for part in parts or ("train", "dev", "test"))
    return DataSet(read, (train,), dev, test)


SEMEVAL14 = {
    "laptop14": DataSet(
        _semeval, ("semeval14/Laptop_Train_v2.xml",), None, "semeval14/Laptops_Test_Gold.xml"
    ),
    "rest14": DataSet(
        _semeval,
        ("semeval14/Restaurants_Train_v2.xml",),
        None,
        "semeval14/Restaurants_Test_Gold.xml",
    ),
}
POOL = {
    **SEMEVAL14,
    "mams": _standard(_mams, "mams/MAMS-ATSA/{}.xml", "train", "val", "test"),
    **{f"aste-{name}": _aste_set(name) for name in ("14lap", "14res", "16res")},
    "rest16": DataSet(
        _semeval,
        ("semeval16/ABSA16_Restaurants_Train_SB1_v2.xml",),
        None,
        "semeval16/EN_REST_SB1_TEST.xml.gold",
    ),
    "hotel15": DataSet(_semeval, test="semeval15/ABSA15_Hotels_Test.xml"),
    "acos-laptop": _standard(formats.read_acos, "acos/Laptop-ACOS/laptop_quad_{}.tsv"),
    **{
        f"memd-{name.lower()}": _standard(
            formats.read_memd, f"memd/{name}/{{}}.json", "Train", "Dev", "Test"
        )
        for name in ("Books", "Clothing", "Hotel", "Restaurant")
    },
    **{
        f"dmaste-{name}": _standard(_aste, f"dmaste/{name}/{{}}.txt")
        for name in ("beauty", "electronics", "fashion", "home")
    },
    **{
        f"dmaste-{name}": DataSet(_aste, (), f"dmaste/{name}/dev.txt", f"dmaste/{name}/test.txt")
        for name in ("book", "grocery")
    },
    "oats": DataSet(formats.read_oats, ("oats/hotels/Hotels_corr.xml",)),
    "opener": DataSet(formats.read_opener, ("opener-en/train.json",), "opener-en/dev.json"),
    "tsa-md": DataSet(formats.read_tsa_md, ("tsa-md/TSA-MD.train.json",), "tsa-md/TSA-MD.dev.json"),
    **{
        f"arts-{name}": DataSet(
            partial(read_reviews, format="arts"), test=f"arts/{name}_test_enriched.json"
        )
        for name in ("laptop", "rest")
    },
}


@dataclass
class Splits:
    """Reviews by data set. Test sets are as published; the others are cleaned."""

    train: dict[str, list[Review]]
    dev: dict[str, list[Review]]
    test: dict[str, list[Review]]

    def held_out(self) -> set[str]:
        return fingerprints(r for sets in (self.dev, self.test) for s in sets.values() for r in s)


def load_test(data: Path, sets: dict[str, DataSet]) -> dict[str, list[Review]]:
    return {name: list(one.read(data / one.test)) for name, one in sets.items() if one.test}


def load(data: Path, sets: dict[str, DataSet]) -> Splits:
    """No training sentence is in any dev or test set, and no dev sentence in any test set."""
    splits = Splits({}, {}, load_test(data, sets))
    in_test = splits.held_out()
    for name, one in sets.items():
        train = [review for file in one.train for review in one.read(data / file)]
        dev = list(one.read(data / one.dev)) if one.dev else list(filter(_is_dev, train))
        if train:
            splits.train[name] = [as_typed(review) for review in train]
        if dev:
            splits.dev[name] = without(map(as_typed, dev), in_test)
    held_out = splits.held_out()
    splits.train = {name: without(reviews, held_out) for name, reviews in splits.train.items()}
    return splits


def load_unlabelled(data: Path, held_out: set[str]) -> list[list[Review]]:
    """The reviews of each domain, without the held-out sentences."""
    domains = []
    for path in sorted((data / "unlabelled").glob("*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            domains.append(without((Review(x.strip(), complete=False) for x in lines), held_out))
    return domains


def _is_dev(review: Review) -> bool:
    return zlib.crc32(fingerprint(review.text).encode()) % 100 < DEV_PERCENT


_TOKENISER_SPACES = re.compile(
    r" (?=[.,!?;:%)](?:[ .!?,)]|$))|(?<=[($]) | (?=n ?['’] ?t\b|['’] ?(?:s|t|m|d|ve|re|ll)\b)"
    r"|(?<= ['’]) (?=(?:s|t|m|d|ve|re|ll)\b)|(?<=\d) (?=\. \d)|(?<=\d \.) (?=\d)"
)
_DETERMINER = re.compile(r"(?:(?:the|an?|this|that|these|those|my|our|their|its) )+", re.IGNORECASE)
_DEGREE = re.compile(
    r"(?:(?:very|really|so|pretty|quite|extremely|absolutely|super|just|fairly) )+(?=\w)",
    re.IGNORECASE,
)
_PRONOUN = re.compile(
    r"it|its|they|them|their|this|that|these|those|he|she|him|her|his|i|we|you|one|ones|which",
    re.IGNORECASE,
)


def as_typed(review: Review) -> Review:
    """Undo tokenisation, and bring the opinion-target sets to one convention: no pronouns as
    aspects, no determiner before an aspect and no degree word before an opinion."""
    if review.scope == "opinions":
        text = review.text

        def after(prefix: re.Pattern[str], span: CharRange) -> CharRange:
            match = prefix.match(text, *span)
            return (match.end() if match else span[0], span[1])

        aspects = tuple(
            replace(
                aspect,
                start=after(_DETERMINER, aspect.chars)[0],
                opinions=aspect.opinions and tuple(after(_DEGREE, o) for o in aspect.opinions),
            )
            for aspect in review.aspects
            if not _PRONOUN.fullmatch(text, *aspect.chars)
        )
        review = replace(review, aspects=aspects)
    return substitute(review, _TOKENISER_SPACES, "")
