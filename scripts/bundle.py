"""The steps of `spacy project run bundle`. Each one skips what an earlier run finished."""

import shutil
from itertools import chain
from pathlib import Path

import spacy
import typer
from spacy.training.initialize import init_nlp

from spacy_absa.components.base import absa_pipes
from spacy_absa.corpus.docs import parse_reviews, save_docs
from spacy_absa.corpus.review import Review
from spacy_absa.host import DEFAULT_HOST, load_host
from spacy_absa.runtime.architectures import BUNDLED
from spacy_absa.runtime.device import prefer_gpu
from spacy_absa.training.augmentation import Augmenter
from spacy_absa.training.calibration import calibrate
from spacy_absa.training.distillation.labelling import label_pool
from spacy_absa.training.distillation.pool import Source, write_pool
from spacy_absa.training.loop import fit
from spacy_absa.training.settings import load_config

from . import datasets, figures
from .fetch import DATA

WORK = Path("work/bundle")
TRAIN, DEV, DEV_SAMPLE = (WORK / f"{name}.spacy" for name in ("train", "dev", "dev-sample"))
ENCODER = "components.absa_polarity.model.encoder"
# The only sets that teach the "mentions" scope, and the main ones for neutral, count double.
DOUBLED = ("laptop14", "rest14", "aste-14lap", "aste-14res")
# Augmented texts per labelled text, and per unlabelled sentence.
VARIATIONS, UNLABELLED_VARIATIONS = 0.6, 0.1

app = typer.Typer()


def weight(name: str) -> int:
    return 2 if name in DOUBLED else 1


@app.command()
def corpora(processes: int = 1) -> None:
    """Parse the labelled sets, with augmented copies of the training data."""
    if DEV.exists():
        return
    splits, host = datasets.load(DATA, datasets.POOL), load_host()
    train: list[Review] = []
    for name, reviews in splits.train.items():
        n_variations = round(len(reviews) * weight(name) * VARIATIONS)
        train += [*reviews * weight(name), *Augmenter(reviews).sample(n_variations)]
    save_docs(parse_reviews(host, train, processes), TRAIN)
    dev = list(parse_reviews(host, chain(*splits.dev.values()), processes))
    save_docs(dev[::16], DEV_SAMPLE)
    save_docs(dev, DEV)


@app.command()
def teacher(steps: int, encoder: str = "", name: str = "teacher") -> None:
    """Train configs/accurate.cfg, and keep the last step. The dev sample only shows progress."""
    if (WORK / name).exists():
        return
    overrides = {
        "training.max_epochs": 0,
        "training.max_steps": steps,
        "training.eval_frequency": 250,
        "training.batcher.size": 48,
        "training.optimizer.learn_rate.initial_rate": 6e-5,
        "training.optimizer.learn_rate.warmup_steps": steps // 16,
        f"{ENCODER}.frozen_embeddings": True,
    }
    config = load_config("accurate", overrides | ({f"{ENCODER}.name": encoder} if encoder else {}))
    run = WORK / f"run-{name}"
    fit(config, TRAIN, DEV_SAMPLE, run, resumable=True, keep_last=True).to_disk(run / "last")
    (run / "last").rename(WORK / name)
    shutil.rmtree(run)


@app.command()
def pool(share: float, processes: int = 1) -> None:
    """Parse the labelled sets, new variations of them and this share of the unlabelled reviews."""
    splits = datasets.load(DATA, datasets.POOL)
    sources = [
        Source(reviews, VARIATIONS * weight(name) ** 2 / 2, weight(name))
        for name, reviews in splits.train.items()
    ]
    for reviews in datasets.load_unlabelled(DATA, splits.held_out()):
        sources.append(Source(reviews[: round(share * len(reviews))], UNLABELLED_VARIATIONS))
    write_pool(sources, WORK / "pool", DEFAULT_HOST, processes)


@app.command()
def label(processes: int = 1, batch_tokens: int = 1024) -> None:
    """Have the teacher label the pool."""
    untrained = WORK / "untrained"
    if not (untrained / "absa_polarity").exists():
        # The dev corpus is smaller, and shows the same labels and scopes.
        config = load_config("default", {"paths.train": str(DEV), "paths.dev": str(DEV)})
        init_nlp(config).to_disk(untrained)
    label_pool(
        WORK / "pool",
        WORK / "labelled",
        [WORK / "teacher"],
        untrained,
        batch_tokens=batch_tokens,
        processes=processes,
    )


@app.command()
def student(
    epochs: float,
    learn_rate: float = 4e-4,
    layers: int | None = None,
    feed_forward: int | None = None,
    name: str = "student",
) -> None:
    """Train configs/default.cfg on the teacher's labels, at its own size or a smaller one."""
    from spacy_absa.training.distillation.student import Schedule, train_student

    prefer_gpu()
    nlp = spacy.load(WORK / "untrained")
    schedule = Schedule(epochs, learn_rate, dropout=0, layers=layers, feed_forward=feed_forward)
    train_student(absa_pipes(nlp)[0].shim, WORK / "labelled", schedule, WORK / f"{name}.step")
    nlp.to_disk(WORK / name)


@app.command()
def finish(name: str = "student") -> None:
    """Calibrate the student on dev, and write it in int8 as the bundled model."""
    prefer_gpu()
    nlp = spacy.load(WORK / name)
    shim = absa_pipes(nlp)[0].shim
    result = figures.on_corpus(nlp, DEV, find=False)
    print("temperature:", calibrate(shim, result.reviews, result.judged))
    nlp.to_disk(WORK / "float")
    shim.export(compact=True)
    BUNDLED.write_bytes(shim.to_bytes())


if __name__ == "__main__":
    app()
