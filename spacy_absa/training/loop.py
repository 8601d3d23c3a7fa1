"""Running spaCy's training loop on a config, and making a usable pipeline of the result."""

import math
import sys
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, TextIO

import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train
from thinc.api import Config

from ..components.base import AbsaPipe
from ..errors import AbsaError, require
from ..host import load_host
from ..runtime.device import prefer_gpu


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
    return spacy.util.load_config(path, overrides=dict(overrides or {}))


def fit(
    config: Config, train_path: Path, dev_path: Path, folder: Path, log: TextIO = sys.stdout
) -> Language:
    """Train for the config's `max_epochs`, on a GPU if there is one; return the best on dev."""
    require("torch", extra="train", purpose="Training")
    prefer_gpu()
    config = config.copy()
    config["paths"].update(train=str(train_path), dev=str(dev_path))
    training = config["training"]
    # The learning-rate schedule reads `max_steps`, so it has to fit the data.
    per_epoch = math.ceil(len(DocBin().from_disk(train_path)) / training["batcher"]["size"])
    training.update(max_steps=per_epoch * training["max_epochs"], eval_frequency=per_epoch)
    training["max_epochs"] = 0
    schedule = training["optimizer"]["learn_rate"]
    if isinstance(schedule, dict) and "warmup_steps" in schedule:
        schedule["warmup_steps"] = training["max_steps"] // 10
    folder.mkdir(parents=True, exist_ok=True)
    train(init_nlp(config), folder, stdout=log)
    return spacy.load(folder / DIR_MODEL_BEST)


def absa_pipes(nlp: Language) -> list[AbsaPipe]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, AbsaPipe)]


def assemble(trained: Language, host: str) -> Language:
    """The host's parser followed by the trained components, exported for ONNX Runtime."""
    for pipe in absa_pipes(trained):
        pipe.export()
    nlp = load_host(host)
    for name in trained.pipe_names:
        nlp.add_pipe(name, source=trained)
    return nlp
