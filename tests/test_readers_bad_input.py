"""A doubtful label gives the right words or an error with its line, never a guess."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.corpus.readers import read_file, read_reviews, source, spans
from spacy_absa.errors import AbsaError

from .test_readers import SAMPLES, lines, write

HEADER = "text,aspect,label,start,end\nFine tea,tea,good,,\n"
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def terms(reviews):
    return [review.text[a.start : a.end] for review in reviews for a in review.aspects]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "Tea hot and tea cold,tea,good,,", "line 3: 'tea' occurs 2 times.*0-3 or 12-15"),
        (HEADER + "Fine steak,tea,good,,", "line 3: 'tea' is not a word"),
        (HEADER + "Fine jam,jam,good,4,7", "line 3: 4 to 7 is ' ja', not 'jam'"),
        (HEADER + "Fine jam,jam,good,5,", "line 3: end is missing"),
        (HEADER + "Fine jam,,good,5,80", "line 3: 5 to 80 holds no word"),
        (HEADER + "Fine jam,,good,-3,8", "line 3: start must be a whole number"),
        (HEADER + "Fine jam,,good,,", "line 3: a label without an aspect"),
        (HEADER + ",jam,good,,", "line 3: the text is missing"),
        (HEADER + "Fine, sweet jam,jam,good,12,15", "line 3: more cells"),
        ("text,stars\nFine tea,5\n", "no aspect and no polarity column, only: text, stars"),
        ("text,span,label,ordinal\nFine tea,tea,good,1\n", "line 2: the ordinal is 1"),
        (SAMPLES["jsonl"] + '{"text": "Fine', "line 3: not valid JSON"),
        ("oops\n" + SAMPLES["jsonl"], "line 1: not valid JSON"),
        (SAMPLES["jsonl"] + lines({"text": "Tea"}), 'line 3: "aspects" is missing'),
        (lines({"text": "\ud83d", "aspects": []}), "line 1: .*surrogate"),
        (SAMPLES["label-studio"][:-9], r"not valid JSON \(.*line \d+"),
        ('{"a": ' + "[" * 100_000, "not valid JSON"),
        ("Fine tea####[([2], [0], 'POS')]", "line 1: .2. are not rising indices"),
        ("Fine tea####[print('run')]", "line 1: expected text####"),
        ("Fine tea####Fine tea=T-POS", "line 1: 'Fine' is not word=TAG"),
        ("Fine $T$\ntea\nDull $T$\njam\nbad\n", "line 1: expected three lines"),
        (SAMPLES["atepc"].replace("sat O", "sat"), "line 16: expected a word"),
        (SAMPLES["semeval"].replace('"7"', '"8"'), "line 1: 8 to 11 is 'amp', not 'lamp'"),
        (SAMPLES["semeval"][:-5], "not well-formed XML.*line 4"),
        ('<!DOCTYPE s [<!ENTITY a "tea">]><sentences>&a;</sentences>', "declares XML entities"),
        ('{"a": {"sentence": "Fine tea", "term": "jam", "from": 5}}', "case a: 'jam' is not in"),
        ("text,aspect,label\n", "no labelled texts"),
        ("", "is empty"),
    ],
    ids=lambda value: value[-30:],
)
def test_the_error_names_file_line_and_cause(content, message, tmp_path):
    with pytest.raises(AbsaError, match=f"(?s)labels.*{message}"):
        read_reviews(write(tmp_path, content))


def test_bad_rows_are_all_listed_and_on_request_skipped(tmp_path):
    path = write(tmp_path, HEADER + "Fine tea,jam,bad,,\nOdd, dull,tea,bad,1,2\nDull jam,jam,bad,,")
    with pytest.raises(AbsaError, match="(?s)line 3.*line 4.*--skip-bad"):
        read_reviews(path)
    file = read_file(path, skip_bad=True)
    assert (terms(file.reviews), len(file.skipped)) == (["tea", "jam"], 2)
    assert [review.complete for review in file.reviews] == [False, True]


def test_annotators_who_disagree(tmp_path):
    votes = [{"result": [{"value": {"start": 0, "end": 3, "labels": [v]}}]} for v in "ab"]
    with pytest.raises(AbsaError, match="item 1: its annotations disagree"):
        read_reviews(write(tmp_path, json.dumps([{"data": {"t": "Tea"}, "annotations": votes}])))


def test_offsets_that_fit_both_ways_need_the_option(tmp_path):
    path = write(tmp_path, lines({"text": "😀😀😀😀 tea jam pie", "label": [[9, 12, "good"]]}))
    with pytest.raises(AbsaError, match=r"code-points \('jam'\) or --offsets utf-16 \('tea'\)"):
        read_reviews(path)
    assert terms(read_file(path, offsets="utf-16").reviews) == ["tea"]
    assert terms(read_file(path, offsets="code-points").reviews) == ["jam"]


def test_spans_lose_edge_spaces_and_may_end_inside_a_token(tmp_path):
    path = write(tmp_path, lines({"text": "Fine rice.the end", "label": [[4, 9, "good"]]}))
    assert terms(read_reviews(path)) == ["rice"]


def test_a_term_in_a_script_without_spaces(tmp_path):
    assert terms(read_reviews(write(tmp_path, HEADER + "这个台灯很亮,台灯,好,,"))) == [
        "tea",
        "台灯",
    ]


def test_spaces_around_a_text_neither_shift_nor_split_it(tmp_path):
    rows = " Fine tea ,,nice,0,4\n  Fine tea,,good,7,10\n"
    (review,) = read_reviews(write(tmp_path, HEADER + rows))
    assert (review.text, terms([review])) == ("Fine tea", ["Fine", "tea"])


def test_accents_match_whether_composed_or_not(tmp_path):
    rows = "Cafe\u0301 cafe,café,Ｇe\u0301nial,,\nCafe\u0301 cafe,cafe,génial,,"
    review = read_reviews(write(tmp_path, HEADER + rows))[1]
    assert [(*a.chars, a.polarity) for a in review.aspects] == [(0, 5, "génial"), (6, 10, "génial")]


def test_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(spans, "MAX_TEXT_LENGTH", 5)
    with pytest.raises(AbsaError, match="line 2: the text is over 5 characters"):
        read_reviews(write(tmp_path, HEADER))
    monkeypatch.setattr(source, "MAX_FILE_SIZE", 5)
    with pytest.raises(AbsaError, match="GB. Split"):
        read_reviews(write(tmp_path, HEADER))


@SEEDED
@given(
    words=st.lists(st.sampled_from(["😀", "tea", "é", "jam😀", "👍🏽", "so"]), max_size=6),
    in_utf16=st.booleans(),
    with_term=st.booleans(),
)
def test_offsets_after_emoji_never_shift(tmp_path_factory, words, in_utf16, with_term):
    before = " ".join([*words, ""])
    start = len(before.encode("utf-16-le")) // 2 if in_utf16 else len(before)
    row = {"text": before + "kettle is loud", "start": start, "end": start + 6, "label": "bad"}
    row["aspect"] = "kettle" if with_term else None
    try:
        reviews = read_reviews(write(tmp_path_factory.getbasetemp(), lines(row)))
    except AbsaError as error:
        assert not with_term and "--offsets" in str(error)
    else:
        assert terms(reviews) == ["kettle"]


@SEEDED
@given(
    content=st.sampled_from(list(SAMPLES.values())),
    where=st.floats(0, 1),
    cut=st.integers(0, 8),
    insert=st.sampled_from(["", "9", "-", '"', "\n", "[]", "null", "{}", ",", " ", "\0"]),
)
def test_a_damaged_file_gives_sound_spans_or_our_error(
    tmp_path_factory, content, where, cut, insert
):
    at = int(where * len(content))
    path = write(tmp_path_factory.getbasetemp(), content[:at] + insert + content[at + cut :])
    with suppress(AbsaError):
        for review in read_file(path, skip_bad=True).reviews:
            assert all(0 <= a.start < a.end <= len(review.text) for a in review.aspects)
