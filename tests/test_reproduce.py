"""The workflow that measures the published methods."""

import json
from pathlib import Path

import numpy as np
import pytest
from spacy.tokens import DocBin
from typer.testing import CliRunner

from scripts import reproduce
from scripts.methods import corpora, measuring, plan, pool, tables
from spacy_absa.corpus.docs import parse_reviews, save_docs
from spacy_absa.nn.head import Task
from spacy_absa.nn.heads import head_class
from spacy_absa.nn.settings import check_settings
from spacy_absa.training.settings import shipped_configs

from .tiny import REVIEWS, WORDS

ROOT = Path(__file__).parent.parent


@pytest.fixture
def prepared(host, tmp_path, monkeypatch):
    """A project folder in which every corpus is the tiny one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT)
    docs = list(parse_reviews(host, REVIEWS))
    for name in corpora.SETS:
        for part in corpora.PARTS:
            for judged_only in (False, True):
                save_docs(docs, corpora.corpus_path(name, part, judged_only=judged_only))
    rows = zip(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 8)), strict=True)
    corpora.VECTORS.write_text("\n".join(" ".join([word, *map(str, row)]) for word, row in rows))


def test_the_plan_measures_every_config_and_repeats_no_run():
    shipped = {n for n, path in shipped_configs().items() if path.parent.name == "methods"}
    assert {variant.config for variant in plan.MAIN} == shipped
    runs = plan.all_runs(all_seeds=True)
    assert len({json.dumps(run.identity) for run in runs}) == len(runs)


def test_every_planned_variant_builds(prepared):
    task = Task(24, ("negative", "positive"), ("mentions",), False)
    for variant in plan.MAIN + plan.ABLATIONS:
        config = measuring.configure(plan.Run(variant, variant.sets[0], 2))
        (component,) = config["components"].values()
        settings = dict(component["model"]["head"])
        name = settings.pop("name")
        check_settings(name, head_class(name), settings)
        head_class(name)(task, **settings)
        assert component["model"]["encoder"].get("name") == plan.TRANSFORMERS.get(variant.encoder)
        assert config.interpolate()["training"]["seed"] == 2


def test_a_rerun_trains_only_what_has_no_result(prepared):
    command = ["run", "--config", "memnet", "--data", "laptop14", "--results", "results.jsonl"]
    first, *others = (plan.Run(plan.Variant("memnet"), "laptop14", seed) for seed in range(3))
    path = Path("results.jsonl")
    path.write_text("".join(json.dumps(run.identity) + "\n" for run in others))
    assert CliRunner().invoke(reproduce.app, command).exit_code == 0
    *kept, new = pool.read_results(path)
    assert kept == [run.identity for run in others]
    assert first.gave(new) and new["hardware"] and 0 <= new["test"]["accuracy"] <= 100
    assert new["test"]["best_epoch_accuracy"] >= new["test"]["accuracy"]


def test_a_control_also_trains_on_dev_and_scores_test_every_few_steps(prepared, monkeypatch):
    sizes, peeks = [], []
    fit, evaluate = measuring.loop.fit, measuring.evaluate

    def counting_fit(config, train, *others, **options):
        sizes.append(len(DocBin().from_disk(train)))
        return fit(config, train, *others, **options)

    monkeypatch.setattr(measuring.loop, "fit", counting_fit)
    monkeypatch.setattr(measuring, "evaluate", lambda *given: peeks.append(1) or evaluate(*given))
    control = plan.CONTROLS[0]
    measuring.measure(plan.Run(control, control.sets[0], 0))
    assert sizes == [2 * len(REVIEWS)]
    # 25 epochs of one step each, then the final scores on dev and test.
    assert len(peeks) == 24 // measuring.STEPS_BETWEEN_PEEKS + 2


def test_a_table_has_means_gaps_collapses_and_holes():
    def result(seed, accuracy):
        scores = {"accuracy": accuracy, "macro_f1": 50.0, "collapsed": seed == 1}
        cost = {"training_seconds": 10, "sentences_per_second": 2000, "hardware": "Abacus"}
        return plan.Run(plan.Variant("ian"), "laptop14", seed).identity | cost | {"test": scores}

    page = "Before\n<!-- table: laptop14 -->\nstale\n<!-- end -->\nAfter"
    filled = tables.fill(page, [result(0, 70.0), result(1, 72.0)])
    assert "| 71.0 ± 1.4 | 50.0 ± 0.0 | 72.1 (-1.1) |  | 2, 1 collapsed | 10 | 2,000 |" in filled
    assert "| `ram` | word vectors | not run | not run | 74.5 |  | 0 |" in filled
    assert "stale" not in filled and filled.endswith("<!-- end -->\nAfter")


def test_the_docs_show_the_results_file():
    page = (ROOT / reproduce.PAGE).read_text(encoding="utf-8")
    assert tables.fill(page, pool.read_results(ROOT / reproduce.RESULTS)) == page


@pytest.mark.parametrize(
    ("line", "terms"),
    [("NIL", []), ("top +1, top notch +1", ["Top notch"]), ("hot +1, cold -1", ["hot", "hot"])],
)
def test_opinion_terms_are_found_as_whole_words(line, terms):
    text = "Top notch hotel: hot tea, hot baths. NIL"
    assert [text[start:end] for start, end in corpora.locate_opinions(text, line)] == terms
