"""Behaving as spaCy's own components do."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, DocBin

from spacy_absa.components.colors import POLARITY_COLORS
from spacy_absa.errors import AbsaError
from spacy_absa.runtime import archive

from .tiny import verdicts

TEXT = "In New York the little bar was lovely, but the battery life is awful."


def full(doc):
    return [
        (a.text, a._.polarity, a._.polarity_scores, [o.text for o in a._.opinions])
        for a in doc._.aspects
    ]


def python(tmp_path, code, **options):
    script = tmp_path / "script.py"
    script.write_text(code)
    done = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, timeout=180, **options
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def blank():
    nlp = spacy.blank("en")
    nlp.add_pipe("absa_polarity")
    return nlp


def test_a_new_process_needs_no_import_network_or_writing(tmp_path):
    home = tmp_path / "home"
    home.mkdir(mode=0o555)
    code = """
import sys
def forbid(event, arguments):
    writes = event == "open" and any(flag in (arguments[1] or "") for flag in "wax+")
    assert not writes and event not in ("socket.connect", "os.mkdir"), (event, arguments)
import spacy
first, second = spacy.blank("en"), spacy.blank("en")
assert "onnxruntime" not in sys.modules
sys.addaudithook(forbid)
for nlp in first, second:
    nlp.add_pipe("absa_polarity")
    assert nlp("The soup was superb.")._.aspects[0]._.polarity == "positive"
assert "spacy_absa.nn" not in sys.modules
"""
    environment = {"HOME": str(home), "HF_HOME": str(home), "PYTHONDONTWRITEBYTECODE": "1"}
    done = python(tmp_path, code, cwd=home, env=environment)
    assert (done.stdout, done.stderr, list(home.iterdir())) == ("", "", [])


def test_a_doc_survives_serialisation(nlp):
    doc = nlp(TEXT)
    assert len(full(doc)) == 2
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    copies = [
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        doc.copy(),
        next(DocBin(store_user_data=True).from_bytes(data).get_docs(nlp.vocab)),
    ]
    assert [full(copy) for copy in copies] == [full(doc)] * 4


def test_a_docbin_without_user_data_keeps_the_labels(nlp):
    doc = nlp(TEXT)
    copy = next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab))
    assert full(copy) == [(text, label, None, []) for text, label in verdicts(doc)]


def test_joining_and_slicing_docs(nlp):
    first, second = nlp("The soup was superb."), nlp(TEXT)
    joined = Doc.from_docs([first, second])
    assert full(joined) == full(first) + full(second)
    assert full(joined[len(first) :].as_doc(copy_user_data=True)) == full(second)


def test_the_pipeline_survives_serialisation(blank, tmp_path):
    expected = full(blank(TEXT))
    blank.to_disk(tmp_path)
    other = spacy.blank("en")
    other.add_pipe("absa_polarity")
    copies = [spacy.load(tmp_path), pickle.loads(pickle.dumps(blank))]
    for copy in (*copies, other.from_bytes(blank.to_bytes())):
        assert full(copy(TEXT)) == expected


@pytest.mark.parametrize(
    ("method", "engine"), [("fork", "onnx"), ("fork", "torch"), ("spawn", "onnx")]
)
def test_two_processes_after_the_parent_has_predicted(tmp_path, method, engine):
    code = f"""
import multiprocessing, spacy
def results(docs):
    return [
        [(a.text, a._.polarity, round(a._.polarity_scores["positive"], 3)) for a in doc._.aspects]
        for doc in docs
    ]
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.blank("en")
    shim = nlp.add_pipe("absa_polarity", config={{"threads": 2}}).shim
    if {engine!r} == "torch":
        shim.torch_engine, shim.weights_changed()
    texts = [{TEXT!r}, "The soup was superb.", ""] * 4
    expected = results(nlp.pipe(texts))
    assert expected[0] and results(nlp.pipe(texts, n_process=2, batch_size=3)) == expected
"""
    python(tmp_path, code)


def test_threads_share_one_pipeline_from_its_first_use(blank):
    fresh = spacy.blank("en")
    fresh.add_pipe("absa_polarity")
    texts = [f"{TEXT} {'The soup was superb. ' * n}" for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(map(full, pool.map(fresh, texts))) == [full(blank(text)) for text in texts]


@pytest.mark.parametrize("merger", ["merge_entities", "merge_noun_chunks"])
@pytest.mark.parametrize("place", ["before", "after"])
def test_merging_components(merger, place):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("absa_polarity")
    nlp.add_pipe(merger, **{place: "absa_polarity"})
    doc = nlp(TEXT)
    restored = Doc(nlp.vocab).from_bytes(nlp(TEXT).to_bytes())
    for one in (doc, restored, nlp(TEXT).copy()):
        (bar, bar_label), (life, life_label) = verdicts(one)
        assert bar.endswith("bar") and life.endswith("battery life")
        assert (bar_label, life_label) == ("positive", "negative")
        assert [(s.text, s.label_) for s in one.spans["aspects"]] == verdicts(one)
        assert [[o.text for o in a._.opinions] for a in one._.aspects] == [["lovely"], ["awful"]]


def test_two_aspects_merged_into_one_token_keep_their_verdicts(blank):
    doc = blank("Great soup, awful bread.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:5])
    assert [aspect._.polarity for aspect in doc._.aspects] == ["positive", "negative"]


def test_running_twice_leaves_nothing_behind(nlp):
    pipe, doc = nlp.get_pipe("absa_polarity"), nlp(TEXT)
    before = full(doc)
    assert full(pipe(doc)) == before
    doc.spans["aspect_terms"] = [doc._.aspects[1]]
    assert verdicts(pipe(doc)) == [before[1][:2]]
    assert len(doc.spans["aspects"]) == len(doc.user_data) == 1


def test_a_host_with_its_own_transformer_is_unchanged(tiny_transformer):
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": tiny_transformer}})
    nlp.initialize()
    before = nlp(TEXT)._.trf_data.tensors[0]
    nlp.add_pipe("absa_polarity")
    doc = nlp(TEXT)
    np.testing.assert_array_equal(doc._.trf_data.tensors[0], before)
    assert len(doc._.aspects) == 2


@pytest.mark.parametrize("damage", ["missing", "empty", "truncated", "flipped"])
def test_a_damaged_model_is_an_error(blank, tmp_path, damage):
    blank.to_disk(tmp_path)
    path = tmp_path / "absa_polarity" / "model"
    data = path.read_bytes()
    half = len(data) // 2
    flipped = data[:half] + bytes([data[half] ^ 1]) + data[half + 1 :]
    path.write_bytes({"truncated": data[:half], "flipped": flipped}.get(damage, b""))
    if damage == "missing":
        path.unlink()
    with pytest.raises(AbsaError, match="damaged"):
        spacy.load(tmp_path)


def test_a_model_from_a_later_release_asks_for_an_upgrade(blank, monkeypatch):
    shim = blank.get_pipe("absa_polarity").shim
    spec = shim.spec
    with monkeypatch.context() as patch:
        patch.setattr(archive, "FORMAT_VERSION", archive.FORMAT_VERSION + 1)
        data = archive.pack(spec, {})
    with pytest.raises(AbsaError, match="Upgrade"):
        archive.unpack(data)


def test_results_start_before_the_input_ends_and_nothing_accumulates(blank):
    taken = count()
    texts = ("The soup was superb." for _ in islice(taken, 100_000))
    n_strings = len(blank("The soup was superb.").vocab.strings)
    docs = list(islice(blank.pipe(texts, batch_size=50), 120))
    assert verdicts(docs[-1]) == [("soup", "positive")]
    assert next(taken) <= 150
    assert len(blank.vocab.strings) == n_strings


def test_displacy_shows_polarity_in_its_colours(nlp):
    html = displacy.render(nlp(TEXT), style="span", options={"spans_key": "aspects"})
    assert POLARITY_COLORS["POSITIVE"] in html and POLARITY_COLORS["NEGATIVE"] in html
