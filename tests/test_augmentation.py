from spacy_absa.corpus.editing import edit, fingerprints, without
from spacy_absa.corpus.review import Aspect, Review
from spacy_absa.training.augmentation import Augmenter

from .tiny import REVIEWS


def words(review):
    return [
        (review.text[a.start : a.end], [review.text[start:end] for start, end in a.opinions])
        for a in review.aspects
    ]


def test_labels_follow_edits():
    review = Review("The lid is great.", (Aspect(4, 7, "positive", ((11, 16),)),))
    changed = edit(review, [(0, 4, ""), (4, 7, "tea list"), (11, 11, "so "), (16, 16, "!")])
    assert changed.text == "tea list is so great!."
    assert words(changed) == [("tea list", ["great"])]


def test_held_out_sentences_are_cut_with_their_labels():
    held_out = fingerprints([Review("our STAFF was lovely !"), Review("Hm. The pump is great")])
    kept = without([REVIEWS[0], REVIEWS[6]], held_out)
    assert [(r.text, words(r)) for r in kept] == [("The pump is okay.", [("pump", ["okay"])])]


def test_augmented_labels_agree_with_the_new_text():
    polarity = {"great": 1, "lovely": 1, "awful": -1, "okay": 0}
    names = {1: "positive", -1: "negative", 0: "neutral"}
    negations = 0
    for review in Augmenter(REVIEWS).sample(500):
        for aspect, (term, (opinion,)) in zip(review.aspects, words(review), strict=True):
            assert term.lower() in {"pump", "lid", "tea list", "staff"}
            *negators, adjective = opinion.lower().split()
            assert aspect.polarity == names[polarity[adjective] * (-1) ** len(negators)]
            negations += len(negators)
    assert negations > 20
