"""Finding a config, and fitting its schedule to the data."""

import math
from collections.abc import Iterator, Mapping
from configparser import Error as ConfigSyntaxError
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import spacy
from catalogue import RegistryError
from spacy.tokens import DocBin
from thinc.api import Config, ConfigValidationError

from ..errors import AbsaError

# Long epochs are evaluated, and saved, along the way.
MAX_STEPS_PER_EVALUATION = 500
# A small data set gets smaller batches, and then more epochs, to reach this many steps.
MIN_STEPS = 200
MIN_BATCH = 8
MAX_EPOCH_FACTOR = 3


def shipped_configs() -> dict[str, Path]:
    root = Path(str(files("spacy_absa.configs")))
    return {path.stem: path for path in sorted(root.rglob("*.cfg"))}


def load_config(name_or_path: str | Path, overrides: Mapping[str, Any] | None = None) -> Config:
    shipped = shipped_configs()
    path = Path(name_or_path)
    if not path.is_file():
        if str(name_or_path) not in shipped:
            raise AbsaError(f"{name_or_path} is neither a file nor one of: {', '.join(shipped)}.")
        path = shipped[str(name_or_path)]
    with config_errors(name_or_path):
        return spacy.util.load_config(path, overrides=dict(overrides or {}))


@contextmanager
def config_errors(name: str | Path) -> Iterator[None]:
    try:
        yield
    except (ConfigValidationError, ConfigSyntaxError, UnicodeError, RegistryError) as error:
        raise AbsaError(f"The config {name} is not valid. {str(error).strip()}") from error


def in_steps(config: Config, train_path: Path, dev_path: Path) -> Config:
    """The learning-rate schedule reads `max_steps`, so that has to fit the data."""
    config = config.copy()
    config.setdefault("paths", {}).update(train=str(train_path), dev=str(dev_path))
    training = config.setdefault("training", {})
    size = docs_per_batch(config)
    if size is None or training.get("max_epochs", 0) < 1:
        return config
    per_epoch = math.ceil(len(DocBin().from_disk(train_path)) / size)
    every = min(per_epoch, MAX_STEPS_PER_EVALUATION)
    patience = math.ceil(training.get("patience", 0) / training.get("eval_frequency", every))
    steps = per_epoch * training["max_epochs"]
    training.update(max_steps=steps, max_epochs=0, eval_frequency=every, patience=patience * every)
    schedule = training.get("optimizer", {}).get("learn_rate")
    if isinstance(schedule, dict) and "warmup_steps" in schedule:
        schedule["warmup_steps"] = steps // 10
    return config


def docs_per_batch(config: Config) -> int | None:
    """None for a batcher that counts words, or that changes its size."""
    batcher = config.get("training", {}).get("batcher", {})
    by_docs = any(kind in batcher.get("@batchers", "") for kind in ("by_length", "by_sequence"))
    return batcher["size"] if by_docs and isinstance(batcher.get("size"), int) else None


def stretch_for_small_data(config: Config, n_docs: int) -> None:
    """A few epochs over a few large batches would end before the model has moved."""
    size, training = docs_per_batch(config), config["training"]
    epochs = training.get("max_epochs", 0)
    if size is None or epochs < 1:
        return
    size = min(size, max(n_docs * epochs // MIN_STEPS, MIN_BATCH))
    needed = math.ceil(MIN_STEPS / math.ceil(n_docs / size))
    training["batcher"]["size"] = size
    training["max_epochs"] = min(max(epochs, needed), epochs * MAX_EPOCH_FACTOR)
