"""What the dependency tree adds: the default network with tree and with linear distance."""

import json
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import mean, stdev

import spacy
import typer

from spacy_absa.components.base import absa_pipes
from spacy_absa.corpus.docs import parse_reviews, save_docs
from spacy_absa.host import load_host
from spacy_absa.training import loop
from spacy_absa.training.settings import load_config

from . import datasets, figures
from .fetch import DATA

WORK = Path("work/ablation")
RESULT = Path("benchmarks/results/ablation.json")
SETS = {
    **datasets.SEMEVAL14,
    # Several aspects of different polarity in one sentence are where a tree should help most.
    "mams": replace(datasets.POOL["mams"], train=(), dev=None),
    **{name: datasets.POOL[name] for name in ("arts-laptop", "arts-rest")},
}
EPOCHS = 3

app = typer.Typer()


@app.command()
def convert() -> None:
    splits, host = datasets.load(DATA, SETS), load_host()
    for name, sets in (("train", splits.train), ("dev", splits.dev)):
        save_docs(parse_reviews(host, chain(*sets.values())), WORK / f"{name}.spacy")


@app.command()
def run(distance: str, seeds: list[int]) -> None:
    """Train, and score in int8. A tree model is also scored in a pipeline without a parser."""
    test = datasets.load_test(DATA, SETS)
    for seed in seeds:
        if (WORK / f"{distance}_{seed}.json").exists():
            continue
        overrides = {"system.seed": seed, "components.absa_polarity.model.head.distance": distance}
        config = load_config("default", overrides | {"training.max_epochs": EPOCHS})
        best = loop.fit(
            config, WORK / "train.spacy", WORK / "dev.spacy", WORK / f"{distance}-{seed}"
        )
        absa_pipes(best)[0].export()
        hosts = {"no-parser": spacy.blank("en")} if distance == "tree" else {}
        for variant, nlp in (hosts | {distance: load_host()}).items():
            nlp.add_pipe("absa_polarity", source=best)
            figures.report(figures.measure(nlp, test, DATA), WORK / f"{variant}_{seed}.json")


@app.command()
def summarise() -> None:
    """The mean and standard deviation over the seeds."""
    values: dict[str, dict[str, list[float]]] = {}
    for path in sorted(WORK.glob("*_*.json")):
        variant = values.setdefault(path.stem.split("_")[0], {})
        for name, own in json.loads(path.read_bytes()).items():
            for figure, value in own.items():
                variant.setdefault(f"{name} {figure}", []).append(value)
    summary = {
        variant: {key: f"{mean(seeds):.1f} ± {stdev(seeds):.1f}" for key, seeds in own.items()}
        for variant, own in values.items()
    }
    RESULT.write_text(json.dumps(summary, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    app()
