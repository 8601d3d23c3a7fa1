"""Windows, tree distances and decoding against plain reference computations."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_absa.features.batch import Batch
from spacy_absa.features.decoding import decode_bio
from spacy_absa.features.pieces import Pieces
from spacy_absa.features.syntax import MAX_TREE_DISTANCE
from spacy_absa.features.unmerging import unmerge
from spacy_absa.features.windows import MARGIN, MAX_WINDOW, Reading, Window, cut

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@quick
@given(st.data())
def test_tree_distance_is_the_shortest_path(data):
    n = data.draw(st.integers(2, 40))
    heads = [data.draw(st.integers(max(i - 3, 0), i)) for i in range(n)]
    start = data.draw(st.integers(0, n - 2))
    reading = Reading(Doc(Vocab(), ["w"] * n, heads=heads, deps=["dep"] * n), Pieces())
    batch = Batch([Window(reading, 0, 2, 0, 2), Window(reading, 0, n, 0, n)], Pieces())
    batch.set_aspects([[], [(start, start + 2)]])
    paths = shortest_path(
        coo_array((np.ones(n), (range(n), heads)), (n, n)).tocsr(), directed=False
    )
    expected = np.minimum(paths[start : start + 2].min(axis=0), MAX_TREE_DISTANCE)
    np.testing.assert_array_equal(batch["tree_distance"][0], expected)


@quick
@given(st.lists(st.integers(1, 400), min_size=1, max_size=6), st.sampled_from([0, 64]))
def test_windows_tile_the_doc_and_keep_a_margin(lengths, context):
    starts = [i == 0 for length in lengths for i in range(length)]
    doc = Doc(Vocab(), ["w"] * len(starts), sent_starts=starts)
    windows = cut(Reading(doc, Pieces()), context)
    assert [i for w in windows for i in range(w.own_start, w.own_end)] == list(range(len(doc)))
    for w in windows:
        assert len(w) <= MAX_WINDOW
        assert starts[w.own_start] or w.own_start - w.start >= MARGIN
        assert w.own_end == len(doc) or starts[w.own_end] or w.end - w.own_end >= MARGIN


def test_decoding():
    tags = np.array([[1, 2, 1, 0, 2, 2], [1, 0, 2, 0, 1, 1]])
    mask = np.array([[True] * 6, [True] * 5 + [False]])
    blank = np.zeros_like(mask)
    blank[1, 1] = True
    spans = decode_bio(np.eye(3)[tags], mask, blank)
    assert spans == [(0, 0, 2), (0, 2, 3), (0, 4, 6), (1, 0, 3), (1, 4, 5)]


def test_unmerging_keeps_the_text_and_the_tree():
    doc = Doc(Vocab(), ["the  old bar", "shone", "\n "], heads=[1, 1, 1], deps=["s", "ROOT", "dep"])
    words = unmerge(doc)
    assert words.doc.text == doc.text
    assert [(t.text, t.head.text) for t in words.doc if t.text.strip()] == [
        ("the", "bar"),
        ("old", "bar"),
        ("bar", "shone"),
        ("shone", "shone"),
    ]
    assert words.to_words((0, 1)) == (0, 4)
    assert words.to_tokens((2, 4)) == (0, 1)
