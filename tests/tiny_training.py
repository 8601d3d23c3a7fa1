"""The shipped configs, shrunk until they learn the tiny data set in a second or two."""

import io
import re

import srsly

from spacy_absa.corpus.readers.jsonl import as_row
from spacy_absa.training import api

from .tiny import REVIEWS

EXPECTED = [[(r.text[a.start : a.end], a.polarity) for a in r.aspects] for r in REVIEWS]
TEXTS = [review.text for review in REVIEWS]
COPIES = 40

_ENCODER_NAME = {
    "default": "components.absa_polarity.model.encoder.name",
    "multilingual": "components.absa_polarity.model.encoder.name",
    "transformer_listener": "components.transformer.model.name",
}


class InterruptingLog(io.StringIO):
    """Stops the run as Ctrl-C would, when an epoch's scores are printed."""

    def __init__(self, after_epoch):
        super().__init__()
        self._row = re.compile(rf"\s*{after_epoch}\s+\d+\s")

    def write(self, text):
        if self._row.match(text):
            raise KeyboardInterrupt
        return super().write(text)


def write_labels(folder, reviews=REVIEWS):
    srsly.write_jsonl(folder / "labels.jsonl", map(as_row, reviews))
    return folder / "labels.jsonl"


def overrides(config, transformer):
    settings = {
        "training.optimizer.learn_rate.initial_rate": 5e-3,
        "training.batcher.size": len(REVIEWS),
        "components.absa_polarity.model.head_rate": 1.0,
    }
    if config == "cnn":
        sizes = {"width": 32, "depth": 2, "embed_size": 200}
        return settings | {f"components.tok2vec.model.{key}": n for key, n in sizes.items()}
    return settings | {_ENCODER_NAME[config]: transformer}


def run(folder, config, transformer, *, reviews=REVIEWS * COPIES, **options):
    """Train into `folder / "model"`."""
    defaults = {"epochs": 3, "dev_share": 0, "augment": False, "log": io.StringIO()}
    return api.train(
        write_labels(folder, reviews),
        folder / "model",
        config=config,
        overrides=overrides(config, transformer),
        **defaults | options,
    )
