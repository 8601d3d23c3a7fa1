"""`train`, `evaluate` and `convert`, from the command line and from Python."""

import io
import json
import subprocess
import sys
from dataclasses import replace

import pytest
import spacy
from spacy.cli.package import package
from typer.testing import CliRunner

from spacy_absa.cli import app, convert, evaluate, train  # noqa: F401
from spacy_absa.corpus.readers import read_reviews
from spacy_absa.corpus.review import Aspect, Review
from spacy_absa.errors import AbsaError
from spacy_absa.runtime import model
from spacy_absa.training import api, launcher
from spacy_absa.training.data import hold_out
from spacy_absa.training.evaluation import Evaluation
from spacy_absa.training.swapping import swapped_copies

from . import tiny, tiny_training
from .tiny import REVIEWS, verdicts
from .tiny_training import EXPECTED, InterruptingLog, write_labels

NUMBERED = [replace(r, text=f"{r.text} {n}") for n in range(10) for r in REVIEWS]


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def trained(tiny_transformer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    tiny_training.run(folder, "default", tiny_transformer)
    return folder / "model"


def test_the_result_parses_and_judges_raw_text(trained):
    nlp = spacy.load(trained)
    assert nlp.pipe_names == ["tok2vec", "parser", "absa_polarity"]
    assert [verdicts(nlp(review.text)) for review in REVIEWS] == EXPECTED
    assert not (trained / "unfinished").exists()


def test_the_result_runs_without_torch(trained):
    code = (
        "import sys; sys.modules.update(torch=None, transformers=None); import spacy;"
        "from spacy.util import registry; registry._entry_point_factories.get_all = dict;"
        "import spacy_absa.components.factories;"
        f"print(spacy.load({str(trained)!r})('The lid was awful.')._.aspects[0]._.polarity)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "negative"


def test_its_package_does_not_take_the_name_of_the_host(trained, tmp_path):
    package(trained, tmp_path, create_sdist=False)
    meta = json.loads((tmp_path / "en_absa-0.0.0" / "meta.json").read_bytes())
    assert [
        line for line in meta["requirements"] if line.startswith(("spacy-absa>", "spacy_absa>"))
    ]


def test_fine_tuning_the_bundled_model_to_other_labels(tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text("Text;Aspect;Label\nFine rice.the end;rice;Keep\nDull tea;tea;Drop\nHi;;\n")
    output = command("train", table, "-o", tmp_path / "model", "--epochs", 1, "--scope", "mentions")
    assert "documents: 3\n  aspects: 2 (keep 1, drop 1)" in output.stdout
    assert "spans widened to token boundaries: 1" in output.stdout
    pipe = spacy.load(tmp_path / "model").get_pipe("absa_polarity")
    assert (pipe.labels, pipe.scopes, pipe.shim.is_exported) == (
        ("drop", "keep"),
        ["mentions"],
        True,
    )


@pytest.mark.parametrize("config", ["default", "cnn"])
def test_a_resumed_run_ends_as_an_unbroken_one(config, tiny_transformer, tmp_path):
    def run(name, **options):
        (tmp_path / name).mkdir(exist_ok=True)
        options |= {"reviews": REVIEWS * 2, "host": None if config == "cnn" else "blank:en"}
        return tiny_training.run(tmp_path / name, config, tiny_transformer, **options)

    with pytest.raises(KeyboardInterrupt):
        run("broken", log=InterruptingLog(after_epoch=1))
    with pytest.raises(AbsaError, match="has not finished"):
        api.evaluate(tmp_path / "broken" / "labels.jsonl", tmp_path / "broken" / "model")
    with pytest.raises(AbsaError, match="other data or settings.*--overwrite"):
        run("broken", seed=1)
    log = io.StringIO()
    resumed, unbroken = run("broken", log=log), run("unbroken")
    assert "Resuming after step 2." in log.getvalue()
    assert resumed.get_pipe("absa_polarity").model.to_bytes() == (
        unbroken.get_pipe("absa_polarity").model.to_bytes()
    )


def test_stops_early_and_keeps_the_best(tiny_transformer, tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "MIN_DEV_ASPECTS", 1)
    settings = tiny_training.overrides("default", tiny_transformer)
    settings |= {"training.patience": 400, "training.optimizer.learn_rate.initial_rate": 0.0}
    log, labels = io.StringIO(), write_labels(tmp_path, NUMBERED)
    options = {"config": "default", "overrides": settings, "host": "blank:en", "log": log}
    api.train(labels, tmp_path / "model", epochs=20, augment=False, **options)
    rows = [line.split() for line in log.getvalue().splitlines()]
    assert [row[0] for row in rows if row[0].isdigit()] == ["1", "2", "3"]


def test_a_finished_model_stays_until_its_replacement_is_whole(tiny_transformer, tmp_path):
    def run(config, **options):
        options = {"reviews": REVIEWS, "host": "blank:en", "epochs": 1} | options
        tiny_training.run(tmp_path, config, tiny_transformer, **options)

    folder = tmp_path / "model"
    run("cnn", host=None)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(AbsaError, match="finished model.*--overwrite"):
        run("default")
    with pytest.raises(KeyboardInterrupt):
        run("default", overwrite=True, log=InterruptingLog(after_epoch=1))
    assert "tagger" in spacy.load(folder).pipe_names
    run("default", overwrite=True, seed=1)
    assert spacy.load(folder).pipe_names == ["absa_polarity"]
    assert (folder / "notes.txt").exists() and not (folder / "tagger").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"config": "nonesuch"}, "neither a file nor one of: .*finetune"),
        ({"overrides": {"components.absa_polarity.model.typo": 1}}, "(?s)not valid.*typo"),
        ({"host": "blank:de"}, "--config multilingual"),
        ({"host": "blank:en", "config": "cnn"}, "trains 'tagger'"),
        ({"host": "blank:en", "dev_share": 1}, "dev share"),
        ({"host": "blank:en", "epochs": 0}, "at least one epoch"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(options, message, tmp_path):
    with pytest.raises(AbsaError, match=message):
        api.train(write_labels(tmp_path), tmp_path / "model", log=io.StringIO(), **options)
    assert not (tmp_path / "model").exists()


def test_a_folder_of_other_files_is_never_used(tmp_path):
    with pytest.raises(AbsaError, match="other files"):
        api.train(write_labels(tmp_path), tmp_path, overwrite=True)


def test_the_dev_split_keeps_copies_together_and_every_label_in_training():
    rare = [Review(f"Odd tea {n}", (Aspect(4, 7, f"label {n}"),)) for n in range(20)]
    copies = [replace(review, text=review.text.upper()) for review in NUMBERED]
    training, dev = hold_out([*NUMBERED, *rare, *copies], 0.3, seed=0)
    assert len(training) + len(dev) == 180 and len(dev) > 30
    assert not {r.text.lower() for r in training} & {r.text.lower() for r in dev}
    assert set(rare) <= set(training)


def test_swapped_copies_keep_each_verdict_with_its_opinion():
    def verdicts_by_opinion(review):
        return [(review.text[slice(*a.opinions[0])], a.polarity) for a in review.aspects]

    nested = Review("Hot tea list", (Aspect(4, 7, "a"), Aspect(4, 12, "b")))
    originals, copies = REVIEWS[:-1], swapped_copies([*REVIEWS, nested], seed=0)
    assert list(map(verdicts_by_opinion, copies)) == list(map(verdicts_by_opinion, originals * 4))
    terms = {copy.text[a.start : a.end] for copy in copies for a in copy.aspects}
    assert terms == {"pump", "lid", "staff", "tea list"}
    assert set(copies) - set(originals)
    assert not swapped_copies(REVIEWS * 125, seed=0)


def test_long_documents_are_learned_in_parts(host, tiny_transformer, monkeypatch):
    monkeypatch.setattr(model, "TOKENS_PER_PASS", 40)
    nlp = tiny.train(tiny.transformer_model(tiny_transformer), tiny.examples(host))
    assert [verdicts(nlp(host(review.text))) for review in REVIEWS] == EXPECTED


def test_frozen_embeddings_stay_while_the_rest_moves(host, tiny_transformer):
    config = tiny.transformer_model(tiny_transformer)
    config["encoder"]["frozen_embeddings"] = True
    before, after = (
        tiny.train(config, tiny.examples(host), steps=steps)
        .get_pipe("absa_polarity")
        .shim.torch_engine.network.encoder.state_dict()
        for steps in (0, 1)
    )
    unmoved = [name for name in before if before[name].equal(after[name])]
    assert [name for name in unmoved if "weight" in name] == [
        "transformer.embeddings.word_embeddings.weight"
    ]


def test_evaluate_prints_json_and_writes_the_mistakes(trained, tmp_path):
    wrong = Review(REVIEWS[3].text, (Aspect(4, 8, "positive"), Aspect(34, 40, "positive")))
    labels, errors = write_labels(tmp_path, [REVIEWS[0], wrong]), tmp_path / "errors.jsonl"
    report = json.loads(
        command("evaluate", labels, "--model", trained, "--json", "--errors", errors).stdout
    )
    assert report["from_text"]["spans"]["f1"] == pytest.approx(2 / 3)
    assert report["from_text"]["end_to_end"]["f1"] == pytest.approx(1 / 3)
    rows = map(json.loads, errors.read_text().splitlines())
    listed = {(row["error"], row["aspect"]) for row in rows}
    assert {("polarity", "pump"), ("missed", "lovely"), ("spurious", "lid")} <= listed


def test_the_report_shows_each_score():
    gold = Review("lid pump", (Aspect(0, 3, "bad"), Aspect(4, 8, "good")))
    predicted = [Aspect(0, 3, "bad"), Aspect(4, 8, "ok")]
    text = " ".join(api.as_text(Evaluation([gold], [predicted], [predicted])).split())
    assert "accuracy 50.0, macro-F1 50.0" in text
    assert "predicted bad good ok bad 1 0 0 good 0 0 1" in text
    assert "spans 100.0 100.0 100.0 2 end to end 50.0 50.0 50.0 2" in text


def test_evaluate_refuses_labels_that_the_model_has_none_of(trained, tmp_path):
    labels = write_labels(tmp_path, [Review("Odd tea", (Aspect(4, 7, "5"),))])
    with pytest.raises(AbsaError, match=r"cannot predict \['5'\]"):
        api.evaluate(labels, trained, log=io.StringIO())


@pytest.mark.parametrize("name", ["corpus.spacy", "corpus.jsonl"])
def test_convert_loses_nothing(name, tmp_path):
    command("convert", write_labels(tmp_path), "-o", tmp_path / name, "--host", "blank:en")
    assert read_reviews(tmp_path / name) == REVIEWS


def test_convert_does_not_replace_its_input(tmp_path):
    with pytest.raises(AbsaError, match="also an input"):
        api.convert(write_labels(tmp_path), tmp_path / "labels.jsonl")
