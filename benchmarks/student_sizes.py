"""Dev scores and cost of students of several sizes, each after the same short training.

It needs the teacher's labels, which `spacy project run bundle` leaves in work/bundle.
"""

from typing import Any

import spacy

from scripts import bundle, figures
from spacy_absa.host import DEFAULT_HOST

from .component import inputs, seconds
from .files import DATA, save

EPOCHS = 0.1
# Layers, and the inner width of their feed-forward parts where that is cut.
SIZES = ((6, None), (6, 768), (4, None))


def measure(layers: int, feed_forward: int | None) -> dict[str, float]:
    name = f"student-{layers}-{feed_forward}"
    bundle.student(EPOCHS, layers=layers, feed_forward=feed_forward, name=name)
    nlp, host = spacy.load(bundle.WORK / name), spacy.load(DEFAULT_HOST)
    pipe: Any = nlp.get_pipe("absa_polarity")
    pipe.export()
    sentences = inputs(DATA)["sentences"]
    docs = list(host.pipe(sentences))
    share = seconds(lambda: list(pipe.pipe(docs))) / seconds(lambda: list(host.pipe(sentences)))
    scores = figures.summarise(figures.on_corpus(nlp, bundle.DEV))
    return scores | {"share_of_host": round(share, 2)}


if __name__ == "__main__":
    for layers, feed_forward in SIZES:
        case = f"{layers} layers, feed-forward {feed_forward or 'uncut'}"
        save("student_sizes", {case: measure(layers, feed_forward)})
