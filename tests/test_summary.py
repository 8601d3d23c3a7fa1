from datetime import date

import pytest

from spacy_absa.analysis.dates import periods, read_dates
from spacy_absa.analysis.grouping import suggest_topics
from spacy_absa.analysis.quotes import MAX_QUOTE_CHARS, quote
from spacy_absa.analysis.results import FLAT_COLUMNS
from spacy_absa.analysis.stance import Stance, Stances
from spacy_absa.analysis.summary import summarise
from spacy_absa.analysis.terms import lemma
from spacy_absa.errors import AbsaError

from .saved_results import as_rows, complaints, invoke, praise, record, save


def counts(records, view=0, **options):
    topics = summarise(as_rows(records), **options).views[view].topics.values()
    return {t.name: (t.reviews, t.praise, t.complaints, t.neutral) for t in topics}


def test_lemmas():
    expected = {
        "the Batteries": "battery",
        "my phone's": "phone",
        "lenses": "lens",
        "lens": "lens",
        "vases": "vase",
        "fries": "fry",
        "movies": "movie",
        "knives": "knife",
        "menus": "menu",
        "hummus": "hummus",
        "glasses": "glass",
        "data": "data",
        "worked": "work",
        "priced": "price",
        "shipped": "ship",
        "speed": "speed",
        "Check-in  desks.": "check in desk",
        "A/C": "a/c",
        "breakfast at": "breakfast",
    }
    assert {term: lemma(term) for term in expected} == expected
    assert lemma("Das Haus", "de") == "das haus"


def test_forms_of_a_word_are_one_row_and_pronouns_none():
    records = praise("battery", 2) + praise("Batteries") + praise("leg room", 2)
    records += [record("I hate the Battery", ("the Battery", "negative"))]
    records += praise("legroom") + [record("It is ok", ("It", "neutral"))]
    assert counts(records) == {"battery": (4, 3, 1, 0), "leg room": (3, 3, 0, 0)}


def test_spellings_are_one_row_and_fragments_none():
    words = "colour", "color", "ambience", "ambiance", "flour", "floor", "flor", "of", "12", "s"
    records = [record(word, (word, "positive")) for word in words]
    assert list(counts(records)) == ["colour", "ambience", "flour", "floor", "flor"]


def test_reviews_are_counted_and_not_mentions():
    verdicts = ("Tea", "positive"), ("teas", "positive"), ("TEA", "negative"), ("tEa", "neutral")
    assert counts([record("Tea teas TEA tEa", *verdicts)]) == {"tea": (1, 1, 1, 0)}


def test_two_of_two_does_not_outrank_400_of_500():
    records = praise("lid", 2) + praise("jug", 400) + complaints("jug", 100)
    view = summarise(as_rows(records)).views[0]
    assert [tally.name for tally in view.leaders(Stance.PRAISE)] == ["jug", "lid"]
    assert view.topics["jug"].interval == pytest.approx((0.7627, 0.8327), abs=1e-4)
    assert view.topics["lid"].interval == pytest.approx((0.3424, 1), abs=1e-4)


def test_groups_ignore_case_and_spacing():
    records = praise("lid", shop="North") + praise("lid", shop="north ") + complaints("lid")
    views = summarise(as_rows(records), by="SHOP").views
    assert [(view.name, view.reviews) for view in views[1:]] == [("North", 2), ("(blank)", 1)]
    assert counts(records, 2, by="shop") == {"lid": (1, 0, 1, 0)}


def test_a_real_change_is_a_trend_and_noise_is_not():
    early, late = {"day": "2024-01-15"}, {"day": "2024-06-15"}
    records = praise("lid", 80, **early) + complaints("jug", 20, **early) + praise("lid", day="")
    records += complaints("lid", 75, **late) + complaints("jug", 25, **late)
    summary = summarise(as_rows(records), date="day")
    view = summary.views[0]
    assert view.topics["lid"].complaint_trend(view.by_period) == (0, 0.75)
    assert view.topics["jug"].complaint_trend(view.by_period) is None
    assert summary.notes == ["1 review without a date: not in the trends."]


def test_own_labels():
    def labelled(*labels):
        return [record("lid", ("lid", label)) for label in labels]

    assert counts(labelled("very_positive", "POS", "Negative")) == {"lid": (3, 2, 1, 0)}
    with pytest.raises(AbsaError, match="--positive"):
        counts(labelled("5", "3", "1"))
    assert counts(labelled("5", "3", "1"), stances=Stances(["5"], ["1"])) == {"lid": (3, 1, 1, 1)}
    with pytest.raises(AbsaError, match="No result has the label '6'"):
        counts(labelled("5"), stances=Stances(["6"]))


def test_opinion_words_keep_their_negation():
    records = [record("The lid isn't very good.", ("lid", "negative", "good"))]
    tally = summarise(as_rows(records)).views[0].topics["lid"]
    assert tally.sides[Stance.COMPLAINT].words == {"not good": 1}


def test_words_of_another_sentence_or_side_are_left_out():
    records = [record("Lid is bad. Jug is big.", ("Lid", "negative", "bad", "big"))] * 2
    records += [record("Lid is bad.", ("Lid", "positive", "bad"))]
    tally = summarise(as_rows(records)).views[0].topics["lid"]
    assert (tally.said(Stance.COMPLAINT, 5), tally.said(Stance.PRAISE, 5)) == ([("bad", 2)], [])


def test_a_quote_is_the_sentence_or_a_cut_of_it():
    assert quote("Hi. The lid is bad. Bye.", (8, 11), [(15, 18)]) == [
        ("text", "The "),
        ("aspect", "lid"),
        ("text", " is "),
        ("opinion", "bad"),
        ("text", "."),
    ]
    parts = quote("word " * 200 + "lid" + " word" * 200, (1000, 1003), [(0, 4)])
    shown = "".join(words for _, words in parts)
    assert set(shown.split()) == {"…", "word", "lid"} and len(shown) <= MAX_QUOTE_CHARS + 4


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "2024-03-25",
            "2024/3/25",
            "2024-03-25T23:10:00+02:00",
            "2024-03-25 09:00:00",
            "20240325",
        ),
        *("25/03/2024", "3/25/24 9:15 PM", "25.03.2024", "25-Mar-24", "March 25th, 2024"),
        *("Mon, 25 Mar 2024 10:00:00 GMT", "45376", "45376.5", "1711360800", "1711360800000"),
    ],
)
def test_date_spellings(cell):
    assert read_dates([cell, "", "N/A"]) == {cell: date(2024, 3, 25)}


def test_day_and_month_are_never_guessed():
    with pytest.raises(AbsaError, match="--date-format '%d/%m/%Y'"):
        read_dates(["01/02/2024"])
    assert read_dates(["01/02/2024", "13/02/2024"])["01/02/2024"] == date(2024, 2, 1)
    assert read_dates(["01/02/2024"], "%m/%d/%Y")["01/02/2024"] == date(2024, 1, 2)
    for cells in (["13/02/2024", "02/13/2024"], ["soon"]):
        with pytest.raises(AbsaError, match="Cannot read the date"):
            read_dates(cells)


def test_periods_include_the_empty_ones():
    unit, names, index = periods([date(2023, 12, 31), date(2024, 12, 1)])
    assert (unit, names[:2], list(index.values())) == ("month", ["Dec 2023", "Jan 2024"], [0, 12])
    assert periods([date(1900, 1, 1), date(2024, 1, 1)])[1] == ["1900", "2024"]


def test_close_variants_are_suggested():
    terms = {"staff": 9, "hotel": 8, "battery": 7, "hotel staff": 3, "battery life": 2, "batery": 1}
    assert suggest_topics(terms | {"staff": 7}) == {
        "hotel": [],
        "staff": ["hotel staff"],
        "battery": ["battery life", "batery"],
    }


def test_suggestions_can_be_passed_back_and_are_not_overwritten(tmp_path):
    records = praise("battery", 3) + complaints("battery packs", 2) + praise("lid")
    results, topics = save(records, tmp_path / "out.jsonl"), tmp_path / "topics.txt"
    assert "3 topics" in invoke("report", results, "--suggest", topics).stdout
    merged = invoke("report", results, "--aspects", topics).stdout
    assert "2 topics" in merged and "Complaints: battery (2)" in merged
    with pytest.raises(AbsaError, match="exists"):
        invoke("report", results, "--suggest", topics)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"text": "a"}], "spacy-absa analyze"),
        (praise("lid") + [{"text": "a", "aspects": [{"start": 0, "end": 9}]}], "row 2"),
    ],
)
def test_other_files_are_refused(records, message):
    with pytest.raises(AbsaError, match=message):
        counts(records)


def corrected(**cells):
    """A table from `analyze` in which the second row was edited."""
    found = dict.fromkeys(FLAT_COLUMNS, "") | {"text": "Good lid, bad handle", "row": "1"}
    lid = {"aspect": "lid", "polarity": "positive", "start": "5", "end": "8", "score": "0.9"}
    return as_rows([found | lid, found | {"polarity": "negative"} | cells])


@pytest.mark.parametrize(
    "cells",
    [
        {"aspect": "handle"},
        {"aspect": "Handle ", "start": " "},
        {"aspect": "handle", "start": "14,0", "end": "20.0", "score": "0,5"},
    ],
)
def test_an_aspect_that_was_typed_into_the_table_counts(cells):
    topics = summarise(corrected(**cells)).views[0].topics.values()
    assert [(t.name, t.praise, t.complaints) for t in topics] == [("lid", 1, 0), ("handle", 0, 1)]


@pytest.mark.parametrize(
    "cells",
    [
        {"aspect": "hand"},
        {"aspect": "handle", "start": "5", "end": "8"},
        {"aspect": "handle", "start": "here", "end": "inf"},
        {"aspect": "handle", "score": "high"},
    ],
)
@pytest.mark.parametrize("order", [list, reversed])
def test_a_mistyped_row_is_named(cells, order):
    with pytest.raises(AbsaError, match="row 1: an aspect is not in the text"):
        summarise(as_rows(list(order(list(corrected(**cells))))))


def test_a_table_with_its_header_in_capitals_gives_the_same_counts():
    rows = [{name.upper(): cell for name, cell in r.items()} for r in corrected(aspect="handle")]
    assert list(summarise(as_rows(rows)).views[0].topics) == ["lid", "handle"]


def test_a_table_without_its_reviews_is_refused():
    rows = [row | {"text": "removed"} for row in corrected(aspect="handle")]
    with pytest.raises(AbsaError, match="changed or removed"):
        summarise(as_rows(rows))
