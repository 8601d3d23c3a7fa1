"""Files written by format version 1. They are never regenerated."""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_absa.corpus.docs import gold_review
from spacy_absa.corpus.review import Aspect

FOLDER = Path(__file__).parent / "fixtures" / "format-1"


def stored_docs(name):
    return list(
        DocBin(store_user_data=True).from_disk(FOLDER / name).get_docs(spacy.blank("en").vocab)
    )


def results(doc):
    return [(a.text, a._.polarity, [o.text for o in a._.opinions]) for a in doc._.aspects]


def test_stored_results_open():
    expected = [("pump", "negative", ["awful"]), ("lid", "positive", ["lovely"])]
    assert results(stored_docs("results.spacy")[3]) == expected


def test_a_stored_corpus_opens():
    review = gold_review(stored_docs("corpus.spacy")[0])
    assert review.aspects == (Aspect(4, 8, "positive", ((12, 17),)),)


@pytest.mark.parametrize("engine", ["onnx", "torch"])
def test_a_stored_pipeline_gives_its_stored_results(engine):
    nlp = spacy.load(FOLDER / "pipeline")
    shim = nlp.get_pipe("absa_polarity").shim
    if engine == "torch":
        assert shim.torch_engine
        shim.weights_changed()
    for stored in stored_docs("results.spacy"):
        doc = nlp(stored.text)
        assert results(doc) == results(stored)
        for new, old in zip(doc._.aspects, stored._.aspects, strict=True):
            assert new._.polarity_scores == pytest.approx(old._.polarity_scores, abs=0.01)
