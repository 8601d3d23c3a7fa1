"""The steps of `spacy project run bundle`. Each one skips what an earlier run finished."""

import gzip
import shutil
from itertools import chain
from pathlib import Path

import spacy
import typer
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp

from spacy_absa.corpus.docs import gold_review, parse_reviews, save_docs
from spacy_absa.corpus.editing import without
from spacy_absa.corpus.examples import unlabelled_copy
from spacy_absa.corpus.review import Review
from spacy_absa.features.decoding import OUTSIDE
from spacy_absa.host import DEFAULT_HOST, load_host
from spacy_absa.runtime.architectures import BUNDLED
from spacy_absa.runtime.device import prefer_gpu
from spacy_absa.training import loop
from spacy_absa.training.augmentation import Augmenter
from spacy_absa.training.calibration import calibrate
from spacy_absa.training.distillation.labelling import label_pool
from spacy_absa.training.distillation.pool import Source, write_pool
from spacy_absa.training.evaluation import Evaluation, evaluate

from . import datasets, figures
from .fetch import DATA

WORK = Path("work/bundle")
TRAIN, DEV = WORK / "train.spacy", WORK / "dev.spacy"
# The only sets that teach the "mentions" scope, and the main ones for neutral, count double.
DOUBLED = ("laptop14", "rest14", "aste-14lap", "aste-14res")
TEACHER_VARIATIONS = 0.6
# The pool is ten times the size of the data that the config's own schedule suits.
TEACHER_SCHEDULE = {
    "training.max_epochs": 3,
    "training.batcher.size": 96,
    "training.optimizer.learn_rate.initial_rate": 6e-5,
}
STUDENT_VARIATIONS = 2.0
OUTSIDE_SHIFTS = (0.0, -0.25, -0.5, -0.75)

app = typer.Typer()


def _weight(name: str) -> int:
    return 2 if name in DOUBLED else 1


@app.command()
def corpora(processes: int = 1) -> None:
    """Parse the labelled sets, with augmented copies of the training data."""
    if DEV.exists():
        return
    splits, host = datasets.load(DATA, datasets.POOL), load_host()
    train: list[Review] = []
    for name, reviews in splits.train.items():
        n_variations = round(len(reviews) * _weight(name) * TEACHER_VARIATIONS)
        train += [*reviews * _weight(name), *Augmenter(reviews).sample(n_variations)]
    save_docs(parse_reviews(host, train, processes), TRAIN)
    save_docs(parse_reviews(host, chain(*splits.dev.values()), processes), DEV)


@app.command()
def teacher(seeds: list[int], encoder: str = "", name: str = "teacher") -> None:
    """Train configs/accurate.cfg once per seed."""
    for seed in seeds:
        run, result = WORK / f"run-{name}-{seed}", WORK / f"{name}-{seed}"
        if not result.exists():
            config = loop.load_config("accurate", {"system.seed": seed, **TEACHER_SCHEDULE})
            if encoder:
                config["components"]["absa_polarity"]["model"]["encoder"]["name"] = encoder
            loop.fit(config, TRAIN, DEV, run, resumable=True).to_disk(run / "best")
            (run / "best").rename(result)
            shutil.rmtree(run)


@app.command()
def pool(processes: int = 1) -> None:
    """Parse the texts that the teachers will label."""
    splits = datasets.load(DATA, datasets.POOL)
    sources = [
        Source(reviews, STUDENT_VARIATIONS * _weight(name) ** 2, _weight(name))
        for name, reviews in splits.train.items()
    ]
    held_out = splits.held_out()
    for path in sorted((DATA / "unlabelled").glob("*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            reviews = [Review(line.strip(), complete=False) for line in lines]
        sources.append(Source(without(reviews, held_out)))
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


def on_dev(nlp: Language, scope: str | None = None) -> Evaluation:
    labelled = ((doc, gold_review(doc)) for doc in DocBin().from_disk(DEV).get_docs(nlp.vocab))
    chosen = [
        (doc, r)
        for doc, r in labelled
        if r and (not scope or (r.scope, r.complete) == (scope, True))
    ]
    docs = [unlabelled_copy(doc) for doc, _ in chosen]
    for doc in docs:
        doc.spans.clear()
    return evaluate(nlp, [review for _, review in chosen], docs)


@app.command()
def finish(name: str = "student") -> None:
    """Set each scope's threshold and the temperature on dev, then write the int8 model."""
    prefer_gpu()
    nlp = spacy.load(WORK / name)
    shim = loop.absa_pipes(nlp)[0].shim
    for scope, tagger in shim.torch_engine.network.head.get_submodule("taggers").named_children():
        bias = tagger.get_parameter("bias").data
        learned, scores = bias[OUTSIDE].item(), {}
        for shift in OUTSIDE_SHIFTS:
            bias[OUTSIDE] = learned + shift
            scores[shift] = figures.summarise(on_dev(nlp, scope))["end_to_end_f1"]
        bias[OUTSIDE] = learned + max(scores, key=scores.__getitem__)
        print(scope, "end-to-end F1 by threshold shift:", scores)
    result = on_dev(nlp)
    print("temperature:", calibrate(shim, result.reviews, result.judged))
    nlp.to_disk(WORK / "float")
    shim.export(compact=True)
    BUNDLED.write_bytes(shim.to_bytes())


@app.command()
def score(output: Path, model: str = "", split: str = "test", host: str = DEFAULT_HOST) -> None:
    """Score the bundled model on a CPU, or a trained component on the best device there is."""
    nlp = load_host(host)
    if model:
        prefer_gpu()
    nlp.add_pipe("absa_polarity", source=spacy.load(model) if model else None)
    sets = getattr(datasets.load(DATA, datasets.POOL), split)
    figures.report(figures.measure(nlp, sets, DATA), output)


if __name__ == "__main__":
    app()
