"""Windows, tree distances and decoding against plain reference computations."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_absa.features.batch import Batch
from spacy_absa.features.decoding import BEGIN, INSIDE, OUTSIDE, TOUCHING_PENALTY, decode_bio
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
        coo_array((np.ones(n), (range(n), heads)), (n, n)).toarray(), directed=False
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


@quick
@given(st.lists(st.lists(st.integers(-9, 9), min_size=3, max_size=3), min_size=1, max_size=5))
def test_decoding_finds_the_best_tags_that_make_sense(rows):
    def total(tags):
        pairs = list(zip((OUTSIDE, *tags), tags, strict=False))
        touching = sum(before != OUTSIDE and tag == BEGIN for before, tag in pairs)
        score = sum(row[tag] for row, tag in zip(rows, tags, strict=True))
        return -np.inf if (OUTSIDE, INSIDE) in pairs else score - TOUCHING_PENALTY * touching

    scores = np.array([[*rows, [0, 0, 99]]], dtype=np.float32)
    mask = np.arange(len(rows) + 1)[None] < len(rows)
    tags = [OUTSIDE] * len(rows)
    for _, start, end in decode_bio(scores, mask, np.zeros_like(mask)):
        tags[start:end] = [BEGIN] + [INSIDE] * (end - start - 1)
    assert total(tags) == max(map(total, product(range(3), repeat=len(rows))))


@pytest.mark.parametrize(
    ("last", "spans"), [(INSIDE, [(0, 0, 3)]), (BEGIN, [(0, 0, 1), (0, 2, 3)])]
)
def test_a_span_can_cross_whitespace_but_is_not_joined_over_it(last, spans):
    scores, blank = np.eye(3)[[[BEGIN, OUTSIDE, last]]], np.array([[False, True, False]])
    assert decode_bio(scores, np.ones_like(blank), blank) == spans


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
