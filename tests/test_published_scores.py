"""The bundled model against the figures that the docs publish. Needs the public data."""

import json
from pathlib import Path

import pytest

from scripts import datasets, figures
from spacy_absa.corpus.editing import fingerprints
from spacy_absa.runtime.architectures import BUNDLED

PUBLISHED = Path(__file__).parent.parent / "benchmarks/results/bundled.json"


def test_the_bundled_model_is_small_enough():
    assert BUNDLED.stat().st_size <= 25_000_000


@pytest.mark.parametrize("name", ["laptop14", "rest14", "dmaste-grocery"])
def test_the_bundled_model_keeps_its_scores(nlp, data_mirror, name):
    test = datasets.load_test(data_mirror, {name: datasets.POOL[name]})
    # int8 arithmetic differs a little between processors.
    expected = pytest.approx(json.loads(PUBLISHED.read_bytes())[name], abs=0.7)
    assert figures.measure(nlp, test, data_mirror)[name] == expected


def test_no_training_sentence_is_in_a_dev_or_test_set(data_mirror):
    splits = datasets.load(data_mirror, datasets.POOL)
    trained_on = fingerprints(review for reviews in splits.train.values() for review in reviews)
    assert len(trained_on) > 30_000
    assert not trained_on & splits.held_out()
