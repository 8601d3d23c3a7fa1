"""What every published method must do, with the settings of its shipped config."""

import inspect
import io
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import spacy
from thinc.api import Adam

from spacy_absa.components.base import absa_pipes
from spacy_absa.corpus.docs import parse_reviews, save_docs
from spacy_absa.corpus.examples import unlabelled_copy
from spacy_absa.errors import AbsaError
from spacy_absa.nn.heads import head_class
from spacy_absa.training import loop
from spacy_absa.training.settings import load_config, shipped_configs

from . import tiny
from .tiny import REVIEWS, verdicts

CONFIGS = {n: path for n, path in shipped_configs().items() if path.parent.name == "methods"}
JUDGES = [name for name in CONFIGS if name != "rncrf"]
EXPECTED = [[(r.text[a.start : a.end], a.polarity) for a in r.aspects] for r in REVIEWS]
SMALL = {"hidden": 16, "width": 24, "dense": 16, "distance_width": 8, "dropout": 0.0}
SMALL |= {"pretraining_steps": 5}
SWITCHES = {
    "memnet": [{"location": n} for n in (0, 1, 3, 4)] + [{"hops": 1}],
    "dmmn_sdcm": [{"dependency_mask": False}, {"inter_aspect": False}, {"moments": False}]
    + [{"scorer": "additive"}, {"hops": 3}],
    "hi_asa": [{"alpha": 0}, {"beta": 0}],
    "iaf_lg": [{name: False} for name in ("negation", "fusion", "inter_aspect", "residual")]
    + [{"review_sentiment": False}, {"global_layer": False}, {"negation_cues": ["but"]}]
    + [{"aspect_distance": "tree"}, {"aspect_distance": "cosine"}],
    "asgcn": [{"graph": "cnn"}, {"layers": 0}, {"position_weights": False}, {"aspect_mask": False}],
    "td_gat": [{"layers": 1}],
    "albert_dp": [{"pct": False}, {"distance": "linear"}, {"cell": "lstm"}, {"smoothing": 0}],
    "mgan": [{"alignment": 0}],
    "lcf_bert": [{"focus": "cdm"}],
    "rncrf": [{"crf": False, "pretraining_steps": 0}, {"parts_of_speech": True}]
    + [{"sentiment_words": ["great"], "aspect_words": ["lid"]}],
}


class Workshop:
    """Trains shipped configs, shrunk, on the tiny data."""

    def __init__(self, host, transformer, folder):
        self.host, self.examples = host, tiny.examples(host)
        vectors = folder / "vectors.txt"
        table = np.random.default_rng(0).normal(0, 0.5, (len(tiny.WORDS), 32))
        rows = (" ".join([w, *map(str, row)]) for w, row in zip(tiny.WORDS, table, strict=True))
        vectors.write_text("\n".join(rows))
        self.encoders = {
            "static": {"@architectures": "spacy_absa.StaticEncoder.v1", "vectors": str(vectors)},
            "transformer": tiny.transformer_model(transformer)["encoder"],
            "tok2vec": {
                "@architectures": "spacy_absa.Tok2VecEncoder.v1",
                "tok2vec": {
                    "@architectures": "spacy.HashEmbedCNN.v2",
                    **{"width": 32, "depth": 1, "embed_size": 100, "window_size": 1},
                    **{"maxout_pieces": 2, "subword_features": False, "pretrained_vectors": None},
                },
            },
        }
        self.trained = cache(self.train)

    def config(self, name, encoder=None, **settings):
        config = load_config(name)
        (component,) = config["components"].values()
        model = component["model"]
        own = "static" if "vectors" in model["encoder"] else "transformer"
        model.update(encoder=self.encoders[encoder or own], head_rate=1.0)
        model["head"] |= {key: SMALL[key] for key in SMALL if key in model["head"]} | settings
        return config

    def train(self, name, encoder=None, steps=60, examples=None, **settings):
        (component,) = self.config(name, encoder, **settings)["components"].values()
        model = component["model"]
        rate = {"spacy_absa.StaticEncoder.v1": 2e-2}.get(model["encoder"]["@architectures"], 4e-3)
        return tiny.train(
            model, examples or self.examples, factory=component["factory"], steps=steps, rate=rate
        )

    def docs(self):
        """Parsed, and with their gold spans to judge."""
        return [unlabelled_copy(example.reference, given=True) for example in self.examples]


@pytest.fixture(scope="module")
def shop(host, tiny_transformer, tmp_path_factory):
    return Workshop(host, tiny_transformer, tmp_path_factory.mktemp("methods"))


def pipe_of(nlp):
    return absa_pipes(nlp)[0]


def outcome(docs):
    """The spans, and as far as they were judged the logarithms of their probabilities."""
    aspects = [aspect for doc in docs for aspect in doc._.aspects]
    scores = [list((aspect._.polarity_scores or {}).values()) for aspect in aspects]
    return [aspect.text for aspect in aspects], np.log(np.array(scores) + 1e-9)


def assert_same(docs, other_docs):
    (spans, scores), (other_spans, other_scores) = outcome(docs), outcome(other_docs)
    assert spans == other_spans
    np.testing.assert_allclose(scores, other_scores, atol=2e-3)


def test_every_head_but_the_default_has_a_config_that_shows_its_settings():
    files = Path(inspect.getfile(head_class("memnet"))).parent.glob("[a-z]*.py")
    for name in {file.stem for file in files} - {"tree_attention"}:
        (component,) = load_config(name)["components"].values()
        settings = set(list(inspect.signature(head_class(name)).parameters)[1:])
        assert set(component["model"]["head"]) - {"name"} == settings - {
            "relations",
            "negation_cues",
        }


@pytest.mark.parametrize("name", JUDGES)
def test_overfits_and_tells_the_aspects_of_a_sentence_apart(shop, name):
    steps = {"steps": 200} if name in ("bert_spc", "memnet", "ian", "atae_lstm") else {}
    docs = shop.trained(name, **steps).pipe(shop.docs())
    assert [verdicts(doc) for doc in docs] == EXPECTED


def test_hi_asa_finds_and_judges_in_raw_text(shop):
    assert [verdicts(shop.trained("hi_asa")(review.text)) for review in REVIEWS] == EXPECTED


def test_rncrf_finds_aspect_and_opinion_terms(shop):
    for review in REVIEWS:
        doc = shop.trained("rncrf")(shop.host(review.text))
        assert [(a.start_char, a.end_char) for a in doc._.aspects] == [
            aspect.chars for aspect in review.aspects
        ]
        opinions = {(span.start_char, span.end_char) for span in doc.spans["opinion_terms"]}
        assert review.all_opinions() in (opinions, None)


@pytest.mark.parametrize("settings", [{"opinion_tags": False}, {}])
def test_rncrf_invents_no_opinions_that_it_was_not_taught(shop, settings):
    bare = [
        replace(r, aspects=tuple(replace(a, opinions=None) for a in r.aspects)) for r in REVIEWS
    ]
    examples = shop.examples if settings else tiny.examples(shop.host, bare)
    nlp = shop.train("rncrf", steps=30, examples=examples, **settings)
    doc = nlp(shop.host(REVIEWS[3].text))
    assert [aspect.text for aspect in doc._.aspects] == ["pump", "lid"]
    assert not doc.spans["opinion_terms"]


@pytest.mark.parametrize("name", CONFIGS)
def test_padding_and_batch_mates_change_nothing(shop, name):
    nlp = shop.trained(name)
    assert_same(nlp.pipe(shop.docs()), [nlp(doc) for doc in shop.docs()])


@pytest.mark.parametrize("name", CONFIGS)
def test_a_text_of_one_token(shop, name):
    doc = shop.host("Pump")
    doc.spans["aspect_terms"] = [doc[:]]
    spans, scores = outcome([shop.trained(name)(doc)])
    assert spans == ["Pump"] or name == "rncrf" and not spans
    assert np.isfinite(scores).all()


@pytest.mark.parametrize("name", CONFIGS)
def test_saves_reloads_and_matches_its_export(shop, name, tmp_path):
    nlp = shop.trained(name)
    nlp.to_disk(tmp_path, exclude=["tokenizer"])
    copy = spacy.load(tmp_path, exclude=["tokenizer"])
    assert_same(copy.pipe(shop.docs()), nlp.pipe(shop.docs()))
    assert pipe_of(copy).export(int8=False) == (name != "rncrf")
    assert_same(copy.pipe(shop.docs()), nlp.pipe(shop.docs()))
    single = shop.host("Pump")
    single.spans["aspect_terms"] = [single[:]]
    assert_same([copy(single.copy())], [nlp(single.copy())])


@pytest.mark.parametrize("name", CONFIGS)
def test_runs_on_the_other_encoders(shop, name):
    (component,) = load_config(name)["components"].values()
    other = "transformer" if "vectors" in component["model"]["encoder"] else "static"
    for encoder in (other, "tok2vec"):
        pipe, optimizer = pipe_of(shop.train(name, encoder, steps=0)), Adam(2e-3)
        first, *_, last = (pipe.update(shop.examples, sgd=optimizer)[pipe.name] for _ in range(4))
        assert last < first


@pytest.mark.parametrize(
    ("name", "settings"), [(name, one) for name, own in SWITCHES.items() for one in own], ids=str
)
def test_each_switch_changes_the_loss_and_keeps_the_network_sound(shop, name, settings):
    def loss(nlp):
        return pipe_of(nlp).update(shop.examples, sgd=False)[pipe_of(nlp).name]

    nlp = shop.train(name, steps=6, **settings)
    switched = loss(nlp)
    assert np.isfinite(switched)
    assert switched != loss(shop.trained(name, steps=6))
    singly = [nlp(doc) for doc in shop.docs()]
    pipe_of(nlp).export(int8=False)
    assert_same(nlp.pipe(shop.docs()), singly)


@pytest.mark.parametrize(
    "name", ["dmmn_sdcm", "asgcn", "td_gat", "rncrf", "albert_dp", "lcfs_bert"]
)
def test_a_tree_model_refuses_a_doc_without_a_tree(shop, name):
    nlp = shop.trained(name)
    doc = nlp.make_doc("The lid was awful.")
    doc.spans["aspect_terms"] = [doc[1:2]]
    with pytest.raises(AbsaError, match="needs a dependency tree"):
        nlp(doc)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("memnet", {"location": 5}, "one of 0, 1, 2, 3, 4"),
        ("memnet", {"hops": 0}, "a whole number from 1 up"),
        ("memnet", {"hops": 2.5}, "a whole number"),
        ("hi_asa", {"alpha": 0.6}, "from 0 to 0.5"),
        ("asgcn", {"aspect_mask": "no"}, "true or false"),
        ("iaf_lg", {"negation_cues": "not"}, "a list of strings"),
        ("td_gat", {"n_heads": 5}, "Change n_heads"),
    ],
)
def test_a_bad_setting_names_what_is_allowed(shop, name, settings, message):
    with pytest.raises(AbsaError, match=message):
        shop.train(name, **settings)


@pytest.mark.parametrize("name", ["memnet", "hi_asa", "rncrf"])
def test_each_kind_of_config_trains_in_spacys_loop(shop, name, tmp_path):
    corpus = tmp_path / "corpus.spacy"
    save_docs(parse_reviews(shop.host, REVIEWS), corpus)
    config = shop.config(name)
    config["training"]["max_epochs"] = 1
    nlp = loop.fit(config, corpus, corpus, tmp_path / "run", log=io.StringIO())
    selected_on = {"memnet": "absa_acc", "hi_asa": "absa_f", "rncrf": "absa_terms_f"}[name]
    assert 0 <= nlp.meta["performance"][selected_on] <= 1
    assert nlp.config["training"]["score_weights"][selected_on] > 0
