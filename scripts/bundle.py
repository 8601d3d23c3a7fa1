"""The steps of `spacy project run bundle`. Each one skips what an earlier run finished."""

import random
import shutil
from itertools import chain
from pathlib import Path

import spacy
import typer
from spacy.language import Language
from spacy.tokens import DocBin
from thinc.api import Config

from spacy_absa.corpus.docs import gold_review, parse_reviews, save_docs
from spacy_absa.corpus.examples import unlabelled_copy
from spacy_absa.corpus.review import Review
from spacy_absa.host import DEFAULT_HOST, load_host
from spacy_absa.runtime.architectures import BUNDLED
from spacy_absa.runtime.device import prefer_gpu
from spacy_absa.training import loop
from spacy_absa.training.augmentation import Augmenter
from spacy_absa.training.calibration import calibrate
from spacy_absa.training.evaluation import Evaluation, evaluate

from . import datasets, figures
from .fetch import DATA

WORK = Path("work/bundle")
TRAIN, WIDER, DEV = (WORK / f"{name}.spacy" for name in ("train", "wider", "dev"))
# The only sets that teach the "mentions" scope, and the main ones for neutral, count double.
DOUBLED = ("laptop14", "rest14", "aste-14lap", "aste-14res")
VARIATIONS = 0.6
STEPS = 2600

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
    save_docs(parse_reviews(host, chain(*splits.dev.values()), processes), DEV)


def _fit(name: str, config: Config, corpus: Path, **schedule: float) -> None:
    if not (WORK / name).exists():
        config["training"].update(max_epochs=0, max_steps=STEPS, eval_frequency=STEPS // 2)
        config["training"]["optimizer"]["learn_rate"].update(schedule)
        fit_once(config, corpus, WORK / name)


def fit_once(config: Config, corpus: Path, result: Path) -> None:
    """Train resumably. The result's folder appears only when it is whole."""
    run = result.with_name(f"run-{result.name}")
    loop.fit(config, corpus, DEV, run, resumable=True).to_disk(run / "best")
    (run / "best").rename(result)
    shutil.rmtree(run)


@app.command()
def first() -> None:
    """Train on the labelled sets, and stop with the learning rate at half its peak."""
    frozen = {"components.absa_polarity.model.encoder.frozen_embeddings": True}
    config = loop.load_config("default", frozen)
    _fit("first", config, TRAIN, initial_rate=2e-4, warmup_steps=481, total_steps=4810)


@app.command()
def widen() -> None:
    """Add model-labelled sentences from the unlabelled reviews to the training corpus."""
    from . import model_labels

    if WIDER.exists():
        return
    nlp = spacy.load(WORK / "first")
    loop.absa_pipes(nlp)[0].export()
    held_out = datasets.load(DATA, datasets.POOL).held_out()
    domains = datasets.load_unlabelled(DATA, held_out)
    texts = model_labels.short_sentences(review.text for review in chain(*domains))
    random.Random(0).shuffle(texts)
    reviews = list(model_labels.relabel(list(model_labels.with_one_aspect(nlp, texts))))
    print(f"{len(reviews)} of {len(texts)} short sentences are model-labelled.")
    reviews += Augmenter(reviews.copy()).sample(round(len(reviews) * VARIATIONS))
    host = load_host()
    labelled = DocBin().from_disk(TRAIN).get_docs(host.vocab)
    save_docs(chain(labelled, parse_reviews(host, reviews)), WIDER)


@app.command()
def second() -> None:
    """Go on from the first model, on the wider corpus."""
    config = loop.load_config("default")
    config["components"]["absa_polarity"] = {"source": str(WORK / "first")}
    _fit("second", config, WIDER, initial_rate=1.1e-4, warmup_steps=50)


def on_dev(nlp: Language) -> Evaluation:
    references = list(DocBin().from_disk(DEV).get_docs(nlp.vocab))
    docs = [unlabelled_copy(reference) for reference in references]
    for doc in docs:
        doc.spans.clear()
    return evaluate(nlp, list(filter(None, map(gold_review, references))), docs)


@app.command()
def finish(name: str) -> None:
    """Calibrate the named model on dev, and write it in int8 as the bundled one."""
    prefer_gpu()
    nlp = spacy.load(WORK / name)
    shim = loop.absa_pipes(nlp)[0].shim
    result = on_dev(nlp)
    print("temperature:", calibrate(shim, result.reviews, result.judged))
    nlp.to_disk(WORK / "float")
    shim.export(compact=True)
    BUNDLED.write_bytes(shim.to_bytes())


@app.command()
def score(
    output: Path, only: list[str] | None = None, model: str = "", host: str = DEFAULT_HOST
) -> None:
    """Score the bundled model on the test sets, or a trained one on the best device there is."""
    nlp = load_host(host)
    if model:
        prefer_gpu()
    nlp.add_pipe("absa_polarity", source=spacy.load(model) if model else None)
    sets = {name: datasets.POOL[name] for name in only or datasets.POOL}
    figures.report(figures.measure(nlp, datasets.load_test(DATA, sets), DATA), output)


@app.command()
def dev() -> None:
    """The bundled model on all dev sets together."""
    nlp = spacy.blank("en")
    nlp.add_pipe("absa_polarity")
    figures.report({"dev": figures.summarise(on_dev(nlp))}, Path("benchmarks/results/dev.json"))


if __name__ == "__main__":
    app()
