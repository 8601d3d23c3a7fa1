"""Document labels as columns of numbers from -1 to 1, and back."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import AbsaError

MAX_CLASSES = 50


class Coding:
    """Three or more distinct numbers are ratings. Anything else is classes.

    Ratings, and two classes, take one column; more classes take one each. Labels that differ only
    in case, in spaces around them or in how a number is written count as one.
    """

    def __init__(self, labels: Sequence[Any]) -> None:
        keys = [_key(label, row) for row, label in enumerate(labels, start=1)]
        _refuse_mixture(keys, labels)
        _refuse_total([key for key in keys if isinstance(key, float)])
        spellings: dict[Any, Counter[Any]] = {key: Counter() for key in sorted(set(keys))}
        for key, label in zip(keys, labels, strict=True):
            spellings[key][label.strip() if isinstance(label, str) else label] += 1
        self.labels = [own.most_common(1)[0][0] for own in spellings.values()]
        if len(self.labels) < 2:
            raise AbsaError(
                f"The source has only one label: {self.labels}. It needs documents of at "
                "least two classes or ratings."
            )
        self.is_rating = isinstance(keys[0], float) and len(self.labels) > 2
        index = {key: position for position, key in enumerate(spellings)}
        self.indices = np.array([index[key] for key in keys])
        if self.is_rating:
            self._ratings = np.array(list(spellings))
            self._codes = np.interp(self._ratings, self._ratings[[0, -1]], [-1, 1])[:, None]
        elif len(self.labels) <= MAX_CLASSES:
            self._codes = self.from_probabilities(np.eye(len(self.labels)))
        else:
            raise AbsaError(
                f"The source has {len(self.labels)} different labels, such as "
                f"{str(self.labels[0])[:40]!r}. The limit is {MAX_CLASSES}; is it the right column?"
            )
        self.y = self._codes[self.indices]

    def from_probabilities(self, probabilities: np.ndarray) -> np.ndarray:
        return 2 * (probabilities[:, 1:] if len(self.labels) == 2 else probabilities) - 1

    def decode(self, f: np.ndarray) -> tuple[list[Any], list[float]]:
        """Each row's label and score: its unrounded rating, or its class's support from 0 to 1."""
        f = f.clip(-1, 1)
        if self.is_rating:
            scores = np.interp(f[:, 0], [-1, 1], self._ratings[[0, -1]])
            best = ((self._ratings[1:] + self._ratings[:-1]) / 2).searchsorted(scores)
        else:
            support = (1 + (np.hstack([-f, f]) if len(self.labels) == 2 else f)) / 2
            best, scores = support.argmax(axis=1), support.max(axis=1)
        return [self.labels[index] for index in best], scores.tolist()


def typed_key(text: str) -> str:
    """Equal for names that differ only in case, spacing, Unicode form or a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def _key(label: Any, row: int) -> str | float:
    text = "" if label is None or label != label else typed_key(str(label))
    if not text or isinstance(label, list | dict):
        raise AbsaError(f"Source document {row} needs one label. Give it one, or remove it.")
    try:
        number = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return text
    return number if math.isfinite(number) else text


def _refuse_total(ratings: Sequence[float]) -> None:
    if len(ratings) > 4 and ratings[-1] > max(ratings[:-1]) and ratings[-1] == sum(ratings[:-1]):
        raise AbsaError(
            f"The source's last label, {ratings[-1]:g}, is the sum of the others. Remove that row."
        )


def _refuse_mixture(keys: Sequence[str | float], labels: Sequence[Any]) -> None:
    first = {type(key): row for row, key in reversed(list(enumerate(keys)))}
    if len(first) > 1:
        word, number = first[str], first[float]
        raise AbsaError(
            f"The labels mix words and numbers: source document {word + 1} has {labels[word]!r} "
            f"and document {number + 1} has {labels[number]!r}. Use classes or ratings throughout."
        )
