"""Temperature scaling, so that a verdict's probability says how often it is right."""

from collections.abc import Sequence

import numpy as np

from ..corpus.review import Aspect, Review
from ..runtime.inference import softmax
from ..runtime.shim import NetworkShim

TEMPERATURES = np.geomspace(0.5, 4, 64)


def calibrate(
    shim: NetworkShim, reviews: Sequence[Review], judged: Sequence[list[Aspect]]
) -> float:
    """Fold the temperature that best fits the model's verdicts on dev data into its output layer.

    No verdict changes.
    """
    labels = shim.spec.labels
    cases = [
        (list(verdict.scores.values()), labels.index(gold.polarity))
        for review, verdicts in zip(reviews, judged, strict=True)
        for gold, verdict in zip(review.aspects, verdicts, strict=True)
        if gold.polarity in labels and verdict.scores
    ]
    logits = np.log(np.array([scores for scores, _ in cases]) + 1e-12)
    right = (np.arange(len(cases)), [label for _, label in cases])
    temperature = max(TEMPERATURES, key=lambda t: np.log(softmax(logits / t)[right]).sum())
    for parameter in shim.torch_engine.network.head.get_submodule("classifier").parameters():
        parameter.data /= temperature
    shim.weights_changed()
    return float(temperature)
