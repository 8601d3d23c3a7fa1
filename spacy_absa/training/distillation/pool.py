"""The texts to distil on: reviews, whole or sentence by sentence, and variations of them."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path

from ...corpus.docs import parse_reviews, save_docs
from ...corpus.editing import sentences
from ...corpus.review import Review
from ...host import load_host
from ..augmentation import Augmenter
from .shards import run_missing

CHARS_PER_SHARD = 600_000

_cached_host = cache(load_host)


@dataclass(frozen=True)
class Source:
    """Reviews of one domain. Labelled ones keep their labels; unlabelled ones are incomplete
    reviews without aspects. `variations` is the number of augmented texts per sentence."""

    reviews: Sequence[Review]
    variations: float = 0.7
    repeats: int = 1


def write_pool(sources: Sequence[Source], folder: Path, host: str, processes: int = 1) -> None:
    """Write parsed shards, each with a share of every source."""
    n_chars = sum(len(review.text) for source in sources for review in source.reviews)
    n_shards = math.ceil(n_chars / CHARS_PER_SHARD)
    shards = {
        folder / f"{index:04}.spacy": [
            replace(source, reviews=source.reviews[index::n_shards]) for source in sources
        ]
        for index in range(n_shards)
    }
    run_missing(partial(_write_shard, host), shards, processes, "Parsing")


def _write_shard(host: str, path: Path, sources: Sequence[Source]) -> None:
    texts: list[Review] = []
    for source in sources:
        units = source.reviews
        if any(review.aspects or review.complete for review in units):
            texts += [*units] * source.repeats
        else:
            split = [_sentences(review) for review in units]
            texts += [*units[::2], *chain(*split[1::2])] * source.repeats
            units = [*chain(*split)]
        augmenter = Augmenter(units, seed=zlib.crc32(path.name.encode()))
        texts += augmenter.sample(round(len(units) * source.variations))
    save_docs(parse_reviews(_cached_host(host), texts), path)


def _sentences(review: Review) -> list[Review]:
    return [replace(review, text=one.group().strip()) for one in sentences(review.text)]
