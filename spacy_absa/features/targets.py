"""Gold labels as the arrays that a loss compares against.

Every target is a probability distribution, so hard labels and a teacher's soft ones share one
loss. A row of zeros is unlabelled.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from .batch import Batch, pad
from .decoding import BEGIN, INSIDE, OUTSIDE
from .pieces import Pieces
from .windows import Reading, TokenRange, Window, cut, owners

# The tag layer of opinion words that belong to no particular aspect.
OPINION_LAYER = "opinion_terms"


@dataclass(slots=True)
class GoldAspect:
    span: TokenRange
    label: int | None
    opinions: list[TokenRange] | None


@dataclass(slots=True)
class Gold:
    """A Doc's labels in tokens. `tagged` has every span of each tag layer that was labelled."""

    aspects: list[GoldAspect]
    tagged: dict[str, list[TokenRange]] = field(default_factory=dict)


@dataclass(slots=True)
class Lesson:
    """One window with its targets: tags [T, K, 3], polarity [a, C] and opinions [T, a, 3]."""

    window: Window
    spans: list[TokenRange]
    tags: np.ndarray
    polarity: np.ndarray
    opinions: np.ndarray


def make_lessons(
    reading: Reading, gold: Gold, *, context: int, tag_layers: Sequence[str], n_labels: int
) -> list[Lesson]:
    spans = [aspect.span for aspect in gold.aspects]
    windows = cut(reading, context, spans)
    owned: list[list[GoldAspect]] = [[] for _ in windows]
    for owner, aspect in zip(owners(windows, spans), gold.aspects, strict=True):
        owned[owner].append(aspect)
    lessons = []
    for window, aspects in zip(windows, owned, strict=True):
        tags = np.zeros((len(window), len(tag_layers), 3), dtype=np.float32)
        for index, layer in enumerate(tag_layers):
            if layer in gold.tagged:
                tags[:, index] = _bio(window, gold.tagged[layer])
        polarity = np.zeros((len(aspects), n_labels), dtype=np.float32)
        opinions = np.zeros((len(window), len(aspects), 3), dtype=np.float32)
        for index, aspect in enumerate(aspects):
            if aspect.label is not None:
                polarity[index, aspect.label] = 1
            if aspect.opinions is not None:
                opinions[:, index] = _bio(window, aspect.opinions)
        own_spans = [window.clip(aspect.span) for aspect in aspects]
        lessons.append(Lesson(window, own_spans, tags, polarity, opinions))
    return lessons


def _bio(window: Window, spans: Iterable[TokenRange]) -> np.ndarray:
    tags = np.full(len(window), OUTSIDE)
    for start, end in sorted(map(window.clip, spans)):
        if start < end:
            tags[start:end] = INSIDE
            tags[start] = BEGIN
    return np.eye(3, dtype=np.float32)[tags]


def collate(lessons: Sequence[Lesson], pieces: Pieces) -> tuple[Batch, dict[str, np.ndarray]]:
    """The batch and its targets: tags [W, T, K, 3], polarity [A, C] and opinions [A, T, 3]."""
    batch = Batch([lesson.window for lesson in lessons], pieces)
    batch.set_aspects([lesson.spans for lesson in lessons])
    opinions = np.zeros((len(batch.aspects), batch["mask"].shape[1], 3), dtype=np.float32)
    row = 0
    for lesson in lessons:
        n_tokens, n_aspects, _ = lesson.opinions.shape
        opinions[row : row + n_aspects, :n_tokens] = lesson.opinions.swapaxes(0, 1)
        row += n_aspects
    return batch, {
        "tags": pad([lesson.tags for lesson in lessons]),
        "polarity": np.concatenate([lesson.polarity for lesson in lessons]),
        "opinions": opinions,
    }
