import json
import random
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize

from spacy_absa.adaptation import neighbours
from spacy_absa.adaptation.labels import Coding
from spacy_absa.adaptation.neighbours import unit
from spacy_absa.adaptation.propagation import propagate
from spacy_absa.adaptation.similarities import embed
from spacy_absa.adaptation.smoothing import build_graph, optim, rank
from spacy_absa.cli import propagate as _command  # noqa: F401
from spacy_absa.errors import AbsaError

from .saved_results import invoke

WORD_SIMILARITIES = ["sentiment-words", "positive-words", "positive-sentences"]
SHARED = {"bad": ["awful", "poor", "dreadful"], "good": ["great", "lovely", "superb"]}
TARGET_ONLY = {"bad": ["leaks", "rusts", "wobbles"], "good": ["sturdy", "sharp", "gleams"]}


def shifted_domains():
    """A quarter of the target has only sentiment words that the source never uses."""
    rng = random.Random(0)
    labels = ["bad", "good"] * 60
    source = [f"The plot is {' and '.join(rng.sample(SHARED[own], 2))}." for own in labels]
    target = [
        " ".join(rng.sample(TARGET_ONLY[own], 2) + rng.sample(SHARED[own], row >= 30))
        for row, own in enumerate(labels)
    ]
    return source, labels, target


def accuracy(result, labels):
    return np.mean(np.array(result.labels) == labels)


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    source, target = unit(rng.random((9, 4))), unit(rng.random((12, 4)))
    y = np.resize([-1.0, 1.0], (9, 1))
    return source, target, y, rng.uniform(-1, 1, (12, 1))


def test_optim_agrees_with_a_dense_minimiser_of_its_objective(problem):
    source, target, y, y0 = problem
    k, k_unlabelled, a, b, pin = 3, 2, 0.4, 0.8, 1e6
    across, within = target @ source.T, target @ target.T - 2 * np.eye(12)
    labelled = [(i, j) for i in range(12) for j in np.argsort(-across[i])[:k]]
    linked = {frozenset((i, j)) for i in range(12) for j in np.argsort(-within[i])[:k_unlabelled]}

    def objective(values):
        # The labelled scores are scaled, so that the minimiser sees a well-conditioned problem.
        f_source, f = y[:, 0] + values[:9] / pin**0.5, values[9:]
        return (
            pin * ((f_source - y[:, 0]) ** 2).sum()
            + ((f - y0[:, 0]) ** 2).sum()
            + a * sum(across[i, j] * (f[i] - f_source[j]) ** 2 for i, j in labelled)
            + b * sum(within[i, j] * (f[i] - f[j]) ** 2 for i, j in linked)
        )

    graph = build_graph(source, target, k, k_unlabelled)
    solved = optim(graph, y, y0, alpha=a * k + b * k_unlabelled, beta=b / a)
    assert solved[:, 0] == pytest.approx(minimize(objective, np.zeros(21)).x[9:], abs=1e-4)
    assert optim(graph, y, y0, alpha=0, beta=1) == pytest.approx(y0)


def test_unbalanced_rank_reaches_the_fixed_point_of_its_update(problem):
    source, target, y, y0 = problem
    graph = build_graph(source, target, 3, 2)
    across, within = (links.toarray() / links.sum(axis=1)[:, None] for links in graph[:2])
    expected = np.linalg.solve(np.eye(12) - 0.7 * within, 0.3 * across @ y)
    assert rank(graph, y, y0, gamma=0.3, balance=False) == pytest.approx(expected, abs=1e-5)


def test_balancing_keeps_a_rare_class_from_being_outvoted():
    source, y = np.array([[1.0, 0.2]] + [[0.6, 0.8]] * 4), np.array([[1.0]] + [[-1.0]] * 4)
    graph, y0 = build_graph(source, np.eye(2), 5, 0), np.zeros((2, 1))
    assert np.sign(rank(graph, y, y0, gamma=1, balance=False)).ravel().tolist() == [-1, -1]
    assert rank(graph, y, y0, gamma=1).ravel() == pytest.approx([1, -1])


def test_a_document_without_neighbours_keeps_its_first_guess():
    graph = build_graph(np.eye(3)[:2], np.eye(3), 2, 2)
    y, y0 = np.array([[1.0], [-1.0]]), np.array([[0.1], [0.1], [-0.4]])
    assert rank(graph, y, y0, gamma=0.5, balance=False)[2] == pytest.approx(-0.4)
    assert optim(graph, y, y0, alpha=5, beta=1)[2] == pytest.approx(-0.4)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_blocks_give_the_graph_of_the_whole_matrix(problem, monkeypatch, kind):
    source, target, _, _ = problem
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 60)
    within = target @ target.T * (1 - np.eye(12))
    expected = within * (within >= np.sort(within)[:, [-4]])
    graph = build_graph(kind(source), kind(target), 3, 4)
    assert graph.unlabelled.toarray() == pytest.approx(expected)


def test_no_square_matrix_is_held(monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 50_000)
    vectors = np.random.default_rng(0).random((3000, 4), np.float32)
    tracemalloc.start()
    build_graph(vectors, vectors, 5, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000**2 / 2


def test_ties_do_not_follow_the_order_of_a_sorted_file():
    graph = build_graph(np.ones((200, 1)), np.ones((1, 1)), 40, 0)
    assert 10 < (graph.labelled.indices < 100).sum() < 30


@pytest.mark.parametrize("method", ["optim", "rank"])
@pytest.mark.parametrize("similarity", WORD_SIMILARITIES)
def test_the_graph_labels_documents_that_the_first_guess_cannot(method, similarity):
    source, labels, target = shifted_domains()
    assert accuracy(propagate(source, labels, target, method="none"), labels) < 0.95
    settings = {"k": 10, "k_unlabelled": 20, "alpha": 30, "gamma": 0.5}
    result = propagate(source, labels, target, method=method, similarity=similarity, **settings)
    assert accuracy(result, labels) > 0.95
    assert all(0.5 <= score <= 1 for score in result.scores)


def test_the_encoder_links_documents_that_share_no_sentiment_word():
    source = [
        "The book is wonderful.",
        "The plot is great.",
        "The book is awful.",
        "The plot is bad.",
    ]
    target = ["The pan is terrible.", "The pan is excellent."]
    assert propagate(source, [1, 1, 0, 0], target, k=2).labels == [0, 1]


def test_an_embedding_does_not_depend_on_the_other_documents():
    texts = ["Fine.", "A long review. " * 100, "\u200b"]
    together = embed(texts)
    assert np.isfinite(together).all()
    assert together[0] == pytest.approx(embed(texts[:1])[0], abs=1e-6)


@pytest.mark.parametrize("method", ["none", "optim", "rank"])
@pytest.mark.parametrize("labels", [[1, 3, 5], ["angry", "bored", "happy"]])
def test_ratings_and_several_classes(method, labels):
    words = ["awful dreadful", "plain average", "great superb"]
    source, target = [f"{w} book" for w in words] * 10, [f"{w} pan" for w in words] * 3
    options = {"method": method, "similarity": "positive-words", "k": 5, "k_unlabelled": 2}
    result = propagate(source, labels * 10, target, **options)
    assert result.labels == labels * 3
    if labels[0] == 1:
        assert result.scores == pytest.approx(labels * 3, abs=1)


def test_labels_count_as_one_however_they_are_typed():
    assert Coding(["good", " Good. ", "ｇｏｏｄ", "good", "BAD"]).labels == ["BAD", "good"]
    ratings = Coding(["10", "2", "2.0", "4,5"])
    assert ratings.labels == ["2", "4,5", "10"]
    assert ratings.decode(np.array([[-0.5], [3.0]])) == (["4,5", "10"], [4.0, 10.0])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"labels": ["good", "Good"]}, "only one label"),
        ({"labels": ["good", None]}, "document 2 needs one label"),
        ({"labels": [4, "n/a"]}, "mix words and numbers"),
        ({"labels": ["good"]}, "2 source documents but 1 labels"),
        ({"target": ["fine pan", " "]}, "Document 2 of the target is empty"),
        ({"target": []}, "target has no documents"),
        ({"target": ["sartén"]}, "share no word"),
        ({"source": ["...", "--"], "target": ["+"]}, "share no word"),
        ({"source": ["a"] * 5, "labels": [1, 2, 4, 5, 12]}, "sum of the others"),
        ({"method": "best"}, "one of none, optim, rank"),
        ({"alpha": float("nan")}, "at least 0"),
        ({"source": ["a"] * 60, "labels": [f"id{n}" for n in range(60)]}, "right column"),
    ],
)
def test_bad_input(changes, message):
    arguments = {"source": ["fine book", "bad book"], "labels": ["a", "b"], "target": ["fine pan"]}
    with pytest.raises(AbsaError, match=message):
        propagate(**arguments | changes)


def test_the_command_keeps_the_targets_rows_and_columns(tmp_path):
    source, target, out = (tmp_path / name for name in ("s.csv", "t.jsonl", "out.jsonl"))
    source.write_text("Books\n\nText;Stars\n" + "great book;good\nawful book;bad\n" * 5)
    rows = [{"id": 7, "text": "awful pan", "label": "?"}, {"text": ""}, {"text": "great pan"}]
    target.write_text("\n".join(map(json.dumps, rows)))
    command = ["propagate", source, target, "--label-column", "stars"]
    command += ["--similarity", "positive-words", "--k", 3]
    with pytest.raises(AbsaError, match="--skip-empty"):
        invoke(*command, "-o", out)
    with pytest.raises(AbsaError, match="would be overwritten"):
        invoke(*command, "-o", target)
    invoke(*command, "-o", out, "--skip-empty")
    written = [json.loads(line) for line in out.read_text().splitlines()]
    assert [row["label"] for row in written] == ["bad", None, "good"]
    assert written[0].pop("score") > 0.5
    assert written[0] == {"id": 7, "text": "awful pan", "input_label": "?", "label": "bad"}
