"""Training a config: the steps of `spacy train`, counted in epochs and able to resume."""

import hashlib
import math
import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any, TextIO

import spacy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import (
    DIR_MODEL_BEST,
    create_evaluation_callback,
    subdivide_batch,
    update_meta,
)
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed

from ..errors import AbsaError, require
from ..runtime.device import prefer_gpu
from .assembly import ABSA_FACTORIES
from .checkpoints import Checkpoints, Progress
from .settings import in_steps


class OtherRunError(AbsaError):
    """The folder holds the checkpoints of a run with other data or settings."""


def fit(
    config: Config,
    train_path: Path,
    dev_path: Path,
    folder: Path,
    log: TextIO = sys.stdout,
    *,
    resumable: bool = False,
    keep_last: bool = False,
) -> Language:
    """Train for the config's `max_epochs`, on a GPU if there is one; return the best on dev.

    Training stops early after `patience / eval_frequency` evaluations without a gain.

    resumable: go on from the folder's last checkpoint, and leave the checkpoints there. Otherwise
        start afresh, and leave only `model-best`.
    keep_last: return the last model, as is right when the dev set is too small to choose by.
    """
    require("torch", extra="train", purpose="Training")
    config = in_steps(config, train_path, dev_path)
    checkpoints, run = Checkpoints(folder), _run_id(config, train_path, dev_path)
    if not resumable:
        checkpoints.clear()
    progress = checkpoints.latest() or Progress(run)
    if progress.run != run:
        raise OtherRunError(f"{folder} holds an unfinished run with other data or settings.")
    gpu = _choose_device(config)
    if progress.step:
        print(f"Resuming after step {progress.step}.", file=log)
        nlp = spacy.load(checkpoints.pipeline(progress.step))
        nlp.config["paths"].update(config["paths"])
    else:
        nlp = init_nlp(config, use_gpu=gpu)
    _train(nlp, checkpoints, progress, log, resumable=resumable, keep_last=keep_last)
    del nlp
    if resumable:
        return spacy.load(checkpoints.pipeline(progress.best_step))
    checkpoints.keep_only_best(progress)
    return spacy.load(folder / DIR_MODEL_BEST)


def _run_id(config: Config, *corpora: Path) -> str:
    """The same for the same settings and data, wherever the folder has been moved."""
    settings = config.copy()
    settings["paths"].update(train=None, dev=None)
    digest = hashlib.sha256(settings.to_bytes(interpolate=False))
    for path in corpora:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _choose_device(config: Config) -> int:
    """The GPU of spaCy's own layers, which need CuPy to use one, or else -1."""
    factories = {part.get("factory") for part in config["components"].values()}
    only_torch = factories <= ABSA_FACTORIES
    return 0 if prefer_gpu() and not only_torch and spacy.prefer_gpu() else -1


def _train(
    nlp: Language,
    checkpoints: Checkpoints,
    progress: Progress,
    log: TextIO,
    *,
    resumable: bool,
    keep_last: bool,
) -> None:
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
    corpus, dev = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    evaluate = create_evaluation_callback(nlp, dev, settings["score_weights"])
    optimizer, seed, every = (
        settings["optimizer"],
        settings["seed"] or 0,
        settings["eval_frequency"],
    )
    # Thinc's averages never reach torch weights, and would leave an encoder and its head unmatched.
    optimizer.averages = None
    if progress.step:
        checkpoints.restore_optimizer(nlp, optimizer, progress.step)
    log_step, close_log = settings["logger"](nlp, log, sys.stderr)
    batches = _batches(list(corpus(nlp)), settings["batcher"], seed, settings["max_epochs"])
    batches = islice(batches, progress.step, settings["max_steps"] or None)
    counter = _StepCounter(log, progress.step, settings["max_steps"])
    while keep_last or not 0 < settings["patience"] <= progress.stale * every:
        # Each stretch has its own seed, so that it does not matter whether a kill came before it.
        fix_random_seed(seed + progress.step)
        info: dict[str, Any] = {"step": progress.step, "losses": dict.fromkeys(nlp.pipe_names, 0.0)}
        for epoch, batch in islice(batches, every):
            if settings["before_update"]:
                settings["before_update"](nlp, {"step": info["step"], "epoch": epoch})
            _update(nlp, batch, settings, info["losses"])
            info.update(epoch=epoch + 1, step=info["step"] + 1)
            counter.show(info["step"])
        if info["step"] == progress.step:
            break
        info["score"], info["other_scores"] = evaluate()
        progress.record(info["step"], info["score"])
        if keep_last:
            progress.best_step = progress.step
        update_meta(settings, nlp, info)
        if resumable or progress.best_step == progress.step:
            checkpoints.save(nlp, progress, optimizer if resumable else None)
        counter.clear()
        log_step({**info, "seconds": counter.seconds})
    close_log()


def _batches(
    examples: list[Example], batcher: Callable[..., Iterable[list[Example]]], seed: int, epochs: int
) -> Iterator[tuple[int, list[Example]]]:
    if not examples:
        raise AbsaError("The training corpus has no documents.")
    for epoch in range(epochs) if epochs > 0 else count():
        random.seed(seed + epoch)
        # Listed at once, as the batcher draws on the random numbers that training reseeds.
        for batch in list(batcher(random.sample(examples, len(examples)))):
            yield epoch, batch


def _update(
    nlp: Language, batch: list[Example], settings: dict[str, Any], losses: dict[str, float]
) -> None:
    frozen, optimizer = settings["frozen_components"], settings["optimizer"]
    for part in subdivide_batch(batch, settings["accumulate_gradient"]):
        # A shared encoder has its gradient only after its last listener, so nothing steps yet.
        nlp.update(
            part,
            drop=settings["dropout"],
            losses=losses,
            sgd=False,  # type: ignore[arg-type]
            exclude=frozen,
            annotates=settings["annotating_components"],
        )
    for name, pipe in nlp.pipeline:
        if name not in frozen and isinstance(pipe, TrainablePipe) and pipe.is_trainable:
            pipe.finish_update(optimizer)
    optimizer.step_schedules()


class _StepCounter:
    """One line that rewrites itself on a terminal. A log file gets nothing."""

    def __init__(self, log: TextIO, first: int, last: int) -> None:
        self._log, self._first, self._last, self._start = log, first, last, time.monotonic()

    @property
    def seconds(self) -> int:
        return round(time.monotonic() - self._start)

    def show(self, step: int) -> None:
        left = self.seconds / (step - self._first) * (self._last - step)
        rest = f" of {self._last}, at most about {math.ceil(left / 60)} min left"
        self._write(f"Step {step}{rest if self._last else ''}")

    def clear(self) -> None:
        self._write("")

    def _write(self, text: str) -> None:
        if self._log.isatty():
            print(f"{text:60}", end="\r", file=self._log, flush=True)
