"""absa_polarity as a listener of a pipeline's `transformer` or `tok2vec`, beside a tagger."""

import io

import numpy as np
import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.training.initialize import init_nlp
from thinc.api import Adam

from spacy_absa.training import api
from spacy_absa.training.settings import load_config, shipped_configs

from . import tiny, tiny_training
from .tiny import REVIEWS, verdicts
from .tiny_training import EXPECTED

ENCODERS = {"transformer_listener": "transformer", "cnn": "tok2vec"}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    api.convert(tiny_training.write_labels(folder), folder / "all.spacy", log=io.StringIO())
    return {"paths.train": str(folder / "all.spacy"), "paths.dev": str(folder / "all.spacy")}


@pytest.mark.parametrize("config", ENCODERS)
def test_both_listeners_learn_and_survive_saving(config, tiny_transformer, host, tmp_path):
    trained = tiny_training.run(tmp_path, config, tiny_transformer)
    nlp = spacy.load(tmp_path / "model")
    assert nlp.pipe_names == ["parser", ENCODERS[config], "tagger", "absa_polarity"]
    assert nlp.get_pipe(ENCODERS[config]).listening_components == ["tagger", "absa_polarity"]
    docs = list(nlp.pipe([*(review.text for review in REVIEWS), ""]))
    assert list(map(verdicts, docs)) == [*EXPECTED, []]
    assert [(t.tag_, t.head.i) for t in docs[3]] == [(t.tag_, t.head.i) for t in host(docs[3].text)]
    before = trained(docs[0].text)._.aspects[0]._.polarity_scores
    assert docs[0]._.aspects[0]._.polarity_scores == pytest.approx(before, abs=1e-3)
    needs_torch = "spacy-absa[train]" in nlp.meta.get("requirements", [])
    assert needs_torch == (config == "transformer_listener")


@pytest.mark.parametrize("config", ENCODERS)
def test_the_aspect_loss_alone_moves_the_encoder(config, tiny_transformer, corpus, host):
    settings = load_config(config, tiny_training.overrides(config, tiny_transformer) | corpus)
    settings["nlp"]["pipeline"].remove("tagger")
    nlp, text = init_nlp(settings), REVIEWS[3].text

    def encoded():
        doc = nlp(text)
        return doc.tensor if config == "cnn" else doc._.trf_data.tensors[0]

    before, optimizer = encoded(), Adam(1e-2, L2=0.0)
    np.testing.assert_array_equal(encoded(), before)
    losses = nlp.update(tiny.examples(host), sgd=False)
    nlp.get_pipe(ENCODERS[config]).finish_update(optimizer)
    assert losses[ENCODERS[config]] > 0
    assert np.abs(encoded() - before).max() > 0.01


@pytest.mark.parametrize("config", [*ENCODERS, "multilingual"])
def test_plain_spacy_train_and_then_export(config, tiny_transformer, corpus, tmp_path):
    overrides = tiny_training.overrides(config, tiny_transformer) | corpus
    overrides |= {"training.max_epochs": 2, "nlp.lang": "en"}
    spacy_train(shipped_configs()[config], tmp_path, overrides=overrides)
    best = tmp_path / "model-best"
    assert not spacy.load(best).get_pipe("absa_polarity").shim.is_exported
    api.export(best, host="en_core_web_sm")
    nlp = spacy.load(best)
    assert nlp.get_pipe("absa_polarity").shim.is_exported
    assert nlp("The pump is great.").has_annotation("DEP")
