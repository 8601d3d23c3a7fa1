"""From labelled files to a finished pipeline."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

import spacy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import DocBin
from thinc.api import Config

from ..components.base import absa_pipes
from ..corpus.docs import parse_reviews, save_docs
from ..corpus.examples import unlabelled_copy
from ..corpus.review import Review
from ..errors import AbsaError, require
from ..host import DEFAULT_HOST, PARSER, load_host
from .assembly import ABSA_FACTORIES, assemble
from .calibration import calibrate
from .checkpoints import Checkpoints
from .data import Files, ReadOptions, hold_out, labels_of, read_files
from .evaluation import evaluate
from .loop import OtherRunError, fit
from .output import check_output_folder, publish, work_folder
from .settings import config_errors, load_config, stretch_for_small_data
from .swapping import swapped_copies

# With fewer labelled dev aspects than this, differences between epochs are mostly chance.
MIN_DEV_ASPECTS = 50
MAX_LABELS = 200


def train(
    files: Files,
    output: str | Path,
    *,
    config: str | Path = "finetune",
    overrides: Mapping[str, Any] | None = None,
    host: str | None = None,
    dev: Files = (),
    dev_share: float = 0.1,
    epochs: int | None = None,
    seed: int | None = None,
    augment: bool = True,
    overwrite: bool = False,
    options: ReadOptions | None = None,
    log: TextIO | None = None,
) -> Language:
    """Train on labelled files, save the pipeline in `output`, and return it.

    A run that was interrupted goes on when it is started again with the same data and settings.

    config: a shipped config's name, or a path. `overrides` has its settings by dotted name.
    host: the pipeline that tokenises and parses, now and in the result.
    dev: files to choose the best epoch by. Without them, `dev_share` of the texts is held out.
    augment: add copies with their aspects swapped around, if there are few documents.
    overwrite: replace a finished model, or discard an unfinished run with other settings.
    """
    require("torch", extra="train", purpose="Training")
    output, options, log = Path(output), options or ReadOptions(), log or sys.stdout
    check_output_folder(output, overwrite=overwrite)
    settings = load_config(config, overrides)
    lang = settings.get("nlp", {}).get("lang") or "en"
    host = host or (DEFAULT_HOST if lang == "en" else f"blank:{lang}")
    parser = load_host(host, keep=(*PARSER, "tagger") if _trains_tagger(settings) else PARSER)
    with config_errors(config):
        _complete(settings, parser, options.scope, seed)

    reviews = read_files(files, options, parser, log)
    seed = settings["training"]["seed"] or 0
    if dev:
        training, held_out = reviews, read_files(dev, options, parser, log)
    else:
        training, held_out = hold_out(reviews, dev_share, seed)
    _check_labels(training, held_out, settings)
    copies = swapped_copies(training, seed) if augment else []
    if epochs is not None:
        _set_epochs(settings, epochs)
    elif not {"training.max_epochs", "training.batcher.size"} & set(overrides or ()):
        stretch_for_small_data(settings, len(training) + len(copies))
    can_choose = sum(len(review.aspects) for review in held_out) >= MIN_DEV_ASPECTS
    print(_plan(len(training), len(copies), len(held_out), can_choose), file=log, flush=True)

    work = work_folder(output)
    corpora = work / "train.spacy", work / "dev.spacy"
    for part, path in zip((training + copies, held_out or training[:100]), corpora, strict=True):
        save_docs(parse_reviews(parser, part), path)
    try:
        best = fit(settings, *corpora, work, log, resumable=True, keep_last=not can_choose)
    except OtherRunError as error:
        if not overwrite:
            raise AbsaError(
                f"{error} Repeat its command, or discard it with --overwrite."
            ) from None
        Checkpoints(work).clear()
        best = fit(settings, *corpora, work, log, resumable=True, keep_last=not can_choose)
    if can_choose:
        _calibrate(best, held_out, corpora[1])
    print("Compiling the model for the CPU.", file=log, flush=True)
    nlp = assemble(best, host)
    if not held_out:
        nlp.meta["performance"] = {}
    publish(nlp, output)
    print(f"Saved. Open it with spacy.load({str(output)!r}).", file=log)
    if not absa_pipes(nlp)[0].scopes:
        print("It judges the aspects that it is given, and cannot find them.", file=log)
    return nlp


def _factories(settings: Config) -> dict[str, str | None]:
    return {name: part.get("factory") for name, part in settings.get("components", {}).items()}


def _trains_tagger(settings: Config) -> bool:
    return "tagger" in _factories(settings).values()


def _complete(settings: Config, parser: Language, scope: str | None, seed: int | None) -> None:
    """Apply the options, and find a config's mistakes before any data is read."""
    settings.setdefault("nlp", {})["lang"] = parser.lang
    training = settings.setdefault("training", {})
    training.setdefault("gpu_allocator", None)
    stated = settings.interpolate()["training"].get("seed", 0)
    training["seed"] = stated if seed is None else seed
    for name, factory in _factories(settings).items():
        if scope and factory in ABSA_FACTORIES:
            settings["components"][name]["scope"] = scope
    nlp = spacy.util.load_model_from_config(settings, auto_fill=True)
    if not absa_pipes(nlp):
        raise AbsaError("The config's pipeline has neither absa_polarity nor absa_aspects.")
    taught = {*ABSA_FACTORIES, "tok2vec", "transformer", *parser.pipe_factories.values()}
    for name, pipe in nlp.pipeline:
        learns = isinstance(pipe, TrainablePipe) and name not in training.get(
            "frozen_components", ()
        )
        if learns and nlp.pipe_factories[name] not in taught:
            raise AbsaError(
                f"The config trains {name!r}, but neither the files nor the host label for it. "
                "Use a --host that has it, or plain spacy train on a corpus with its labels."
            )


def _set_epochs(settings: Config, epochs: int) -> None:
    if epochs < 1:
        raise AbsaError(f"Training takes at least one epoch, not {epochs}.")
    settings["training"]["max_epochs"] = epochs


def _check_labels(training: Sequence[Review], dev: Sequence[Review], settings: Config) -> None:
    labels = labels_of(training)
    if len(labels) < 2 and "absa_polarity" in _factories(settings).values():
        raise AbsaError(f"Training needs at least two labels, and the data has {sorted(labels)}.")
    if len(labels) > MAX_LABELS:
        raise AbsaError(
            f"The data has {len(labels):,} labels, and the limit is {MAX_LABELS}. Check that the "
            "label column holds polarities."
        )
    if unknown := labels_of(dev) - labels:
        raise AbsaError(f"The dev data has labels that the training data lacks: {sorted(unknown)}.")


def _plan(n_training: int, n_copies: int, n_dev: int, can_choose: bool) -> str:
    copies = f" and {n_copies:,} copies with swapped aspects" if n_copies else ""
    plan = f"Training on {n_training:,} documents{copies}, with {n_dev:,} held out."
    if not n_dev:
        return f"{plan} The scores below are on training data."
    return plan if can_choose else f"{plan} That is too few to choose by: the last epoch is kept."


def _calibrate(trained: Language, dev: Sequence[Review], corpus: Path) -> None:
    """Only for the default head, whose verdicts no temperature can change."""
    pipe = absa_pipes(trained)[-1]
    if pipe.shim.spec.head["name"] == "tree_attention" and labels_of(dev):
        parsed = map(unlabelled_copy, DocBin().from_disk(corpus).get_docs(trained.vocab))
        result = evaluate(trained, dev, parsed, find=False)
        if result.judged:
            calibrate(pipe.shim, dev, result.judged)
