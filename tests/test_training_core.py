import pickle
from dataclasses import replace

import numpy as np
import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam

from spacy_absa.corpus.review import Aspect, Review
from spacy_absa.errors import AbsaError
from spacy_absa.features.batch import Batch
from spacy_absa.features.windows import cut, read_docs
from spacy_absa.nn.encoders import build_encoder

from . import tiny
from .tiny import REVIEWS, verdicts

EXPECTED = [[(r.text[a.start : a.end], a.polarity) for a in r.aspects] for r in REVIEWS]


@pytest.fixture(scope="module")
def trained(host, tiny_transformer):
    return tiny.train(tiny.transformer_model(tiny_transformer), tiny.examples(host))


def run(pipeline, host):
    return [pipeline(host(review.text)) for review in REVIEWS]


def scores(docs):
    return np.array([list(a._.polarity_scores.values()) for d in docs for a in d._.aspects])


def test_learns_spans_polarity_and_opinions(trained, host):
    docs = run(trained, host)
    assert [verdicts(doc) for doc in docs] == EXPECTED
    assert [[o.text for o in a._.opinions] for a in docs[3]._.aspects] == [["awful"], ["lovely"]]


def test_scores_through_nlp_evaluate(trained, host):
    result = trained.evaluate(tiny.examples(host))
    assert result["absa_f"] == result["absa_acc"] == 1.0


def test_export_matches_torch_and_survives_saving(trained, host, tmp_path):
    trained.to_disk(tmp_path / "torch")
    exported = spacy.load(tmp_path / "torch")
    assert exported.get_pipe("absa_polarity").export(int8=False)
    exported.to_disk(tmp_path / "onnx")
    reloaded = spacy.load(tmp_path / "onnx")
    assert reloaded.get_pipe("absa_polarity").shim.is_exported
    np.testing.assert_allclose(scores(run(reloaded, host)), scores(run(trained, host)), atol=1e-4)


def test_a_compact_model_gives_its_weights_back(trained, host):
    copy = pickle.loads(pickle.dumps(trained))
    shim = copy.get_pipe("absa_polarity").shim
    shim.export(int8=False, compact=True)
    shim.from_bytes(shim.to_bytes())
    original = trained.get_pipe("absa_polarity").shim.torch_engine.network.state_dict()
    restored = shim.torch_engine.network.state_dict()
    assert all(restored[name].equal(tensor) for name, tensor in original.items())


def test_small_updates_to_rounded_weights_survive_the_next_export(trained):
    shim = pickle.loads(pickle.dumps(trained)).get_pipe("absa_polarity").shim

    def after_export():
        shim.export(compact=True)
        shim.from_bytes(shim.to_bytes())
        name = "encoder.transformer.encoder.layer.0.output.dense.weight"
        return shim.torch_engine.network.get_parameter(name).data

    weights = after_export()
    before, update = weights.mean().item(), 0.2 * weights.abs().amax(1).mean().item() / 64
    weights += update
    assert after_export().mean().item() - before == pytest.approx(update, rel=0.3)


def test_an_update_drops_the_stale_export(trained, host):
    copy = pickle.loads(pickle.dumps(trained))
    pipe = copy.get_pipe("absa_polarity")
    pipe.export()
    pipe.update(tiny.examples(host), sgd=Adam(1e-3))
    assert not pipe.shim.is_exported


def test_a_model_trained_on_one_scope_refuses_the_other(trained):
    copy = pickle.loads(pickle.dumps(trained))
    copy.get_pipe("absa_polarity").scope = "mentions"
    with pytest.raises(AbsaError, match="not trained for scope='mentions'"):
        copy("The pump is great.")


def test_a_model_that_cannot_find_aspects_names_the_fix(host, tiny_transformer):
    partial = [replace(review, complete=False) for review in REVIEWS]
    nlp = tiny.train(
        tiny.transformer_model(tiny_transformer), tiny.examples(host, partial), steps=1
    )
    with pytest.raises(AbsaError, match="absa_aspects.*targets"):
        nlp("The pump is great.")


def test_an_untrained_model_refuses_to_predict(tiny_transformer):
    nlp = spacy.blank("en")
    nlp.add_pipe("absa_polarity", config={"model": tiny.transformer_model(tiny_transformer)})
    with pytest.raises(AbsaError, match="no weights"):
        nlp("The pump is great.")


@pytest.mark.parametrize(
    ("head", "settings", "message"),
    [("nonesuch", {}, "tree_attention"), ("tree_attention", {"widht": 8}, "widht.*width")],
)
def test_a_mistyped_head_lists_the_choices(host, tiny_transformer, head, settings, message):
    with pytest.raises(AbsaError, match=message):
        tiny.train(tiny.transformer_model(tiny_transformer, head, **settings), tiny.examples(host))


def test_initialize_without_data_keeps_the_bundled_model():
    nlp = spacy.blank("en")
    nlp.add_pipe("absa_polarity")
    before = nlp.get_pipe("absa_polarity").shim.to_bytes()
    nlp.initialize()
    assert nlp.get_pipe("absa_polarity").shim.to_bytes() == before


def test_bundled_torch_weights_agree_with_the_int8_graph(nlp, host):
    copy = spacy.blank("en")
    shim = copy.add_pipe("absa_polarity").shim
    assert shim.torch_engine
    shim.weights_changed()
    text = "The kettle is wonderful, but its handle is terrible."
    np.testing.assert_allclose(scores([copy(host(text))]), scores([nlp(text)]), atol=0.05)


def test_fine_tuning_takes_the_labels_of_the_data(host):
    names = {"positive": "good", "negative": "negative", "neutral": "good"}
    relabelled = [
        replace(r, aspects=tuple(replace(a, polarity=names[a.polarity]) for a in r.aspects))
        for r in REVIEWS
    ]
    model = {"@architectures": "spacy_absa.Pretrained.v1"}
    nlp = tiny.train(model, tiny.examples(host, relabelled), steps=1, rate=1e-5)
    assert nlp.get_pipe("absa_polarity").labels == ("good", "negative")
    aspect = nlp("The lid is awful.")._.aspects[0]
    assert (aspect._.polarity, set(aspect._.polarity_scores)) == ("negative", {"good", "negative"})


def test_an_unknown_label_in_an_update_is_an_error(trained, host):
    odd = tiny.examples(host, [Review("The lid is fine.", (Aspect(4, 7, "mixed"),))])
    with pytest.raises(AbsaError, match="'mixed'"):
        trained.get_pipe("absa_polarity").update(odd)


def test_trains_from_plain_span_groups(tiny_transformer):
    blank = spacy.blank("en")
    plain = [
        Example.from_dict(
            blank.make_doc(r.text),
            {"spans": {"aspects": [(a.start, a.end, a.polarity) for a in r.aspects]}},
        )
        for r in REVIEWS
    ]
    nlp = tiny.train(tiny.transformer_model(tiny_transformer), plain)
    assert [verdicts(nlp(review.text)) for review in REVIEWS] == EXPECTED


def test_overlapping_windows_find_each_aspect_once(host, tmp_path):
    # With one vector per word, "pump" is an aspect wherever it stands: only the windows can fail.
    rows = (
        f"{word} {' '.join(map(str, row))}"
        for word, row in zip(tiny.WORDS, np.eye(40), strict=False)
    )
    (tmp_path / "vectors.txt").write_text("\n".join(rows))
    model = {
        "@architectures": "spacy_absa.Network.v1",
        "encoder": {
            "@architectures": "spacy_absa.StaticEncoder.v1",
            "vectors": str(tmp_path / "vectors.txt"),
        },
        "head": {"name": "tree_attention"},
    }
    nlp = tiny.train(model, tiny.examples(host), rate=0.03)
    doc = nlp("the tea list was awful and the pump " * 150)
    assert [aspect.text for aspect in doc._.aspects] == ["tea list", "pump"] * 150


def test_a_pretrained_encoder_has_dropout_from_the_first_step(tiny_transformer):
    nlp = spacy.blank("en")
    model = tiny.transformer_model(tiny_transformer)
    shim = nlp.add_pipe("absa_polarity", config={"model": model}).shim
    shim.prepare((), labels=["bad", "good"], scopes=["opinions"], opinions=False)
    assert all(module.training for module in shim.torch_engine.network.modules())


@pytest.mark.parametrize("model_type", ["bert", "roberta", "albert", "modernbert"])
def test_an_exported_encoder_reads_each_sequence_alone(model_type, tiny_transformer):
    nlp = spacy.blank("en")
    model = tiny.transformer_model(tiny_transformer)
    shim = nlp.add_pipe("absa_polarity", config={"model": model}).shim
    shim.prepare((), labels=["bad", "good"], scopes=["opinions"], opinions=False)
    network = shim.torch_engine.network
    sizes = {"hidden_size": network.encoder.width, "num_hidden_layers": 2, "intermediate_size": 8}
    config = {"model_type": model_type, "num_attention_heads": 2, **sizes}
    network.encoder = build_encoder({"kind": "transformer", "config": config})
    assert shim.export()

    def encode(*texts):
        readings = read_docs(nlp.tokenizer.pipe(texts), shim.pieces)
        batch = Batch([cut(reading, 64)[0] for reading in readings], shim.pieces)
        return shim.engine.start(batch).encode("sentence")

    texts = ("lid", "The pump is awful but the lid is lovely", "The lid is great")
    for text, in_batch in zip(texts, encode(*texts), strict=True):
        (alone,) = encode(text)
        assert np.array_equal(in_batch[: len(alone)], alone)
