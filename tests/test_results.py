"""What ends up on a Doc. Verdicts are checked over several wordings where the model decides."""

from itertools import count, islice, product

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_absa.errors import AbsaError

from .tiny import verdicts


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("absa_polarity", config=config)
    return nlp


@pytest.fixture(scope="module")
def blank():
    return pipeline()


def located(doc):
    return [(a.start_char, a.end_char, a._.polarity) for a in doc._.aspects]


def assert_valid(doc, text):
    assert doc.text == text
    for aspect in doc._.aspects:
        for span in (aspect, *aspect._.opinions):
            assert text[span.start_char : span.end_char] == span.text
            assert any(map(str.isalnum, span[0].text)) and any(map(str.isalnum, span[-1].text))
        assert sum(aspect._.polarity_scores.values()) == pytest.approx(1, abs=1e-4)
    spans = [(a.start, a.end) for a in doc._.aspects]
    assert all(left[1] <= right[0] for left, right in zip(spans, spans[1:], strict=False))


def test_the_public_names(nlp):
    doc = nlp("The battery life is superb, but the keyboard feels mushy.")
    assert verdicts(doc) == [("battery life", "positive"), ("keyboard", "negative")]
    assert [[o.text for o in a._.opinions] for a in doc._.aspects] == [["superb"], ["mushy"]]
    assert [(s.text, s.label_) for s in doc.spans["aspects"]] == verdicts(doc)
    assert set(doc._.aspects[0]._.polarity_scores) == {"positive", "negative", "neutral"}
    assert (doc[0:1]._.polarity, doc[:]._.polarity_scores, doc[:]._.opinions) == (None, None, [])


def test_long_review(nlp):
    text = "The screen is gorgeous. " + "I took it along on a trip. " * 200 + "The hinge is flimsy."
    hinge = text.index("hinge")
    assert located(nlp(text)) == [(4, 10, "positive"), (hinge, hinge + 5, "negative")]


@pytest.mark.parametrize(
    "filler",
    [
        *("and then we walked on " * n for n in (*range(30, 42), 600)),
        "x" * 50_000 + " ",
        "a-" * 9000 + " ",
    ],
    ids=lambda filler: f"{filler[:3]}{len(filler)}",
)
def test_no_sentence_boundary(blank, filler):
    found = verdicts(blank(filler + "and the coffee was terrible"))
    assert found.count(("coffee", "negative")) == 1


def test_same_word_twice(nlp, host, blank):
    text = "The soup was superb on Monday, but the soup was vile on Friday."
    assert located(nlp(text)) == [(4, 8, "positive"), (39, 43, "negative")]
    doc = host(text)
    doc.spans["aspect_terms"] = [doc.char_span(39, 43)]
    assert located(blank(doc)) == [(39, 43, "negative")]


def test_several_given_spans_come_back_in_text_order(host, blank):
    doc = host("Sharp lens, clumsy menus, sturdy tripod.")
    doc.spans["aspect_terms"] = [doc[7:8], doc[1:2], doc[4:5]]
    expected = [("lens", "positive"), ("menus", "negative"), ("tripod", "positive")]
    assert verdicts(blank(doc)) == expected


def test_an_empty_group_means_nothing_to_judge(host, blank):
    doc = host("The soup was superb.")
    doc.spans["aspect_terms"] = []
    assert blank(doc)._.aspects == []


def test_given_spans_can_overlap_and_be_longer_than_a_window(host):
    doc = host("The battery life is superb. " * 80)
    doc.spans["mine"] = [doc[1:3], doc[1:2], doc[1:3], doc[:]]
    spans = [(a.start, a.end) for a in pipeline(targets="mine")(doc)._.aspects]
    assert spans == [(0, len(doc)), (1, 2), (1, 3)]


def test_entities_as_targets():
    nlp = pipeline(targets="ents")
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "ORG", "pattern": "Acme"}])
    assert verdicts(nlp("I love Acme, though the box was ugly.")) == [("Acme", "positive")]


def test_never_mentioned_is_absent():
    nlp = pipeline(targets="ruler")
    patterns = [{"label": "TOPIC", "pattern": word} for word in ("fabric", "delivery", "ring")]
    nlp.add_pipe("span_ruler", first=True).add_patterns(patterns)
    assert verdicts(nlp("The fabric is scratchy and the spring is noisy.")) == [
        ("fabric", "negative")
    ]


def test_a_missing_group_is_an_error():
    with pytest.raises(AbsaError, match="mine.*span_ruler"):
        pipeline(targets="mine")("The soup was superb.")


@pytest.mark.parametrize(
    "text",
    [
        "😍😍 The pizza🍕 was amazing👍 but the waiter was rude",
        "The\u00a0pizza was\u200b amazing, but the \u200b waiter\u00a0was rude.",
        "The “pizza” was amazing.\r\nThe waiter wasn’t polite.\r\n",
        "  The  pizza   was amazing [SEP] the waiter was rude",
    ],
)
def test_odd_characters(nlp, text):
    doc = nlp(text)
    assert_valid(doc, text)
    assert verdicts(doc) == [("pizza", "positive"), ("waiter", "negative")]


def test_spacy_itself_refuses_a_lone_surrogate(nlp):
    with pytest.raises(UnicodeEncodeError):
        nlp("The pizza \ud83d was amazing.")
    assert verdicts(nlp("The pizza was amazing.")) == [("pizza", "positive")]


def test_nothing_to_find(nlp, blank):
    texts = ["It came on Tuesday.", "", "   ", "!!!"]
    for one in (nlp, blank):
        assert [one(text)._.aspects for text in texts] == [[]] * 4
        assert [doc._.aspects for doc in one.pipe(texts)] == [[]] * 4
        assert [list(doc.spans["aspects"]) for doc in one.pipe(["", ""])] == [[], []]


@pytest.mark.parametrize("parser", [True, False])
def test_contrast_and_negation(nlp, blank, parser):
    parts = [("motor", "lid"), ("bed", "shower"), ("plot", "ending"), ("zipper", "lining")]
    cases = []
    for (a, b), (good, bad) in product(parts, [("great", "terrible"), ("good", "bad")]):
        cases += [
            (f"The {a} is {good} but the {b} is {bad}.", {a: "negative", b: "positive"}),
            (f"The {a} is {bad} but the {b} is {good}.", {a: "positive", b: "negative"}),
            (f"The {a} isn't {bad}, and the {b} isn't {good}.", {a: "negative", b: "positive"}),
        ]
    right = 0
    for text, ruled_out in cases:
        found = dict(verdicts((nlp if parser else blank)(text)))
        right += set(found) == set(ruled_out) and all(found[k] != ruled_out[k] for k in found)
    assert right >= 0.9 * len(cases)


def test_scopes_differ_on_a_mention_without_an_opinion(blank):
    texts = ["We ordered the salmon and a bottle of wine.", "I had the soup for lunch."]
    assert [doc._.aspects for doc in blank.pipe(texts)] == [[], []]
    for doc in pipeline(scope="mentions").pipe(texts):
        assert {aspect._.polarity for aspect in doc._.aspects} == {"neutral"}


def test_min_score_leaves_out_the_less_certain(blank):
    text = "The view is wonderful. The bed was okay I guess. The price is about average."
    scores = {a.text: max(a._.polarity_scores.values()) for a in blank(text)._.aspects}
    threshold = max(scores.values())
    assert len(scores) > 1
    assert [a.text for a in pipeline(min_score=threshold)(text)._.aspects] == [
        max(scores, key=scores.get)
    ]


def test_batch_mates_and_threads_change_nothing(host, blank):
    nouns, opinions = ["strap", "sound quality", "check-in"], ["fine", "so-so", "odd", "a bit much"]
    texts = [
        f"{'Well, we got there. ' * n}The {noun} was {opinion}, all in all."
        for n, (noun, opinion) in enumerate(product(nouns, opinions))
    ]
    docs = list(host.pipe(texts))
    alone = [blank(doc.copy()) for doc in docs]
    for one, size in ((blank, 5), (blank, 100), (pipeline(threads=2), 100)):
        together = one.pipe([doc.copy() for doc in docs], batch_size=size)
        for first, second in zip(alone, together, strict=True):
            assert located(first) == located(second)
            for a, b in zip(first._.aspects, second._.aspects, strict=True):
                assert a._.polarity_scores == pytest.approx(b._.polarity_scores, abs=1e-5)


def test_threads_read_an_endless_stream_a_batch_ahead():
    numbers = count()
    texts = (f"Room {number} was lovely." for number in numbers)
    docs = list(islice(pipeline(threads=2).pipe(texts, batch_size=8), 20))
    assert [doc[1].text for doc in docs] == [str(number) for number in range(20)]
    assert all("aspects" in doc.spans for doc in docs)
    assert next(numbers) <= 20 + 2 * 8


def test_an_error_in_a_thread_goes_to_the_pipelines_handler():
    nlp = pipeline(threads=2, targets="mine")
    docs = [nlp.make_doc(text) for text in ("Good tea", "No group", "Bad tea")]
    for doc in docs[::2]:
        doc.spans["mine"] = [doc[1:]]
    with pytest.raises(AbsaError, match="mine"):
        list(nlp.pipe(docs, batch_size=1))
    failed = []
    nlp.set_error_handler(lambda name, pipe, own, error: failed.extend(own))
    assert list(nlp.pipe(docs, batch_size=1)) == docs[::2]
    assert failed == [docs[1]]


def test_wrong_language(blank):
    with pytest.raises(AbsaError, match="English.*'de'"):
        spacy.blank("de").add_pipe("absa_polarity")
    with pytest.raises(AbsaError, match="English.*'de'"):
        blank(spacy.blank("de")("Die Suppe war gut."))


@pytest.mark.parametrize(
    "config", [{"scope": "all"}, {"min_score": 80}, {"targets": "aspects"}, {"threads": 0}]
)
def test_bad_settings_are_refused_at_once(config):
    with pytest.raises(AbsaError, match=next(iter(config))):
        pipeline(**config)


def test_aspects_alone_then_polarity():
    nlp = spacy.blank("en")
    nlp.add_pipe("absa_aspects")
    text = "The staff were lovely but the room was filthy."
    doc = nlp(text)
    assert verdicts(doc) == [("staff", None), ("room", None)]
    assert [span.text for span in doc.spans["aspect_terms"]] == ["staff", "room"]
    assert [span.text for span in doc.spans["opinion_terms"]] == ["lovely", "filthy"]
    nlp.add_pipe("absa_polarity")
    assert verdicts(nlp(text)) == [("staff", "positive"), ("room", "negative")]


PHRASES = st.sampled_from(["The food", " was great", " awful staff", ". ", "\n", "  ", "👍", "n't"])
CHARACTERS = st.text(st.characters(exclude_categories=["Cs"]), max_size=8)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(PHRASES | CHARACTERS, max_size=14).map("".join))
def test_any_text_gives_valid_spans_that_survive_serialisation(nlp, text):
    doc = nlp(text)
    assert_valid(doc, text)
    assert located(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == located(doc)
