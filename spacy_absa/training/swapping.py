"""More lessons from few labels, in any language: the same texts about other aspects.

From a few examples a model learns that "pizza" is positive. With the aspects swapped around, only
the words about them explain the label.
"""

import random
from collections.abc import Sequence
from itertools import cycle, islice, pairwise

from ..corpus.editing import edit
from ..corpus.review import Review

ENOUGH_DOCS = 1000
MAX_COPIES = 4


def swapped_copies(reviews: Sequence[Review], seed: int) -> list[Review]:
    """Up to `MAX_COPIES` of each review with aspects, to make `ENOUGH_DOCS` with the originals."""
    usable = [review for review in reviews if review.aspects and not _has_overlaps(review)]
    n_copies = max(min(ENOUGH_DOCS - len(reviews), MAX_COPIES * len(usable)), 0)
    terms = [review.text[a.start : a.end] for review in usable for a in review.aspects]
    choose = random.Random(seed).choice
    return [
        edit(review, [(*span, choose(terms)) for span in sorted({a.chars for a in review.aspects})])
        for review in islice(cycle(usable), n_copies)
    ]


def _has_overlaps(review: Review) -> bool:
    aspects = sorted({aspect.chars for aspect in review.aspects})
    opinions = [chars for aspect in review.aspects for chars in aspect.opinions or ()]
    spans = sorted([*aspects, *{*opinions, *(review.opinion_terms or ())}])
    return any(first[1] > second[0] for first, second in pairwise(spans))
