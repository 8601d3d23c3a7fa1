"""The steps of `spacy project run distil`: base-size teachers, and a small student of theirs.

Each step skips what an earlier run finished.
"""

import spacy
import typer
from spacy.training.initialize import init_nlp

from spacy_absa.host import DEFAULT_HOST
from spacy_absa.runtime.device import prefer_gpu
from spacy_absa.training import loop
from spacy_absa.training.distillation.labelling import label_pool
from spacy_absa.training.distillation.pool import Source, write_pool

from . import datasets, figures
from .bundle import DEV, TRAIN, WORK, fit_once, on_dev, weight
from .fetch import DATA

# The pool is ten times the size of the data that the config's own schedule suits.
TEACHER_SCHEDULE = {
    "training.max_epochs": 3,
    "training.batcher.size": 96,
    "training.optimizer.learn_rate.initial_rate": 6e-5,
}
STUDENT_VARIATIONS = 2.0

app = typer.Typer()


@app.command()
def teacher(seeds: list[int], encoder: str = "", name: str = "teacher") -> None:
    """Train configs/accurate.cfg once per seed."""
    for seed in seeds:
        result = WORK / f"{name}-{seed}"
        if not result.exists():
            config = loop.load_config("accurate", {"system.seed": seed, **TEACHER_SCHEDULE})
            if encoder:
                config["components"]["absa_polarity"]["model"]["encoder"]["name"] = encoder
            fit_once(config, TRAIN, result)


@app.command()
def pool(processes: int = 1) -> None:
    """Parse the texts that the teachers will label."""
    splits = datasets.load(DATA, datasets.POOL)
    sources = [
        Source(reviews, STUDENT_VARIATIONS * weight(name) ** 2, weight(name))
        for name, reviews in splits.train.items()
    ]
    sources += map(Source, datasets.load_unlabelled(DATA, splits.held_out()))
    write_pool(sources, WORK / "pool", DEFAULT_HOST, processes)


@app.command()
def label(processes: int = 1, batch_tokens: int = 8192) -> None:
    if not (WORK / "untrained" / "absa_polarity").exists():
        # The dev corpus is smaller, and shows the same labels and scopes.
        config = loop.load_config("default", {"paths.train": str(DEV), "paths.dev": str(DEV)})
        init_nlp(config).to_disk(WORK / "untrained")
    teachers = sorted(WORK.glob("teacher-*"))
    label_pool(
        WORK / "pool",
        WORK / "labelled",
        teachers,
        WORK / "untrained",
        batch_tokens=batch_tokens,
        processes=processes,
    )


@app.command()
def student(
    epochs: float, layers: int, feed_forward: int, learn_rate: float = 4e-4, name: str = "student"
) -> None:
    from spacy_absa.training.distillation.student import Schedule, train_student

    prefer_gpu()
    nlp = spacy.load(WORK / "untrained")
    schedule = Schedule(epochs, learn_rate, layers=layers, feed_forward=feed_forward)
    train_student(loop.absa_pipes(nlp)[0].shim, WORK / "labelled", schedule, WORK / f"{name}.step")
    nlp.to_disk(WORK / name)
    print(name, "on dev:", figures.summarise(on_dev(nlp)))


if __name__ == "__main__":
    app()
