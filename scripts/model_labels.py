"""Model-labelled sentences that teach opinion words which the labelled sets lack.

In a short sentence with one aspect, the sentence's sentiment is the aspect's. Our model finds such
sentences, and a sentence classifier with a wider vocabulary gives the verdict.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import torch
from spacy.language import Language
from spacy.util import minibatch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from spacy_absa.components import records
from spacy_absa.corpus.editing import sentences
from spacy_absa.corpus.review import Review
from spacy_absa.runtime.device import has_bfloat16

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
MIN_CLASSIFIER_SCORE = 0.99
# Where our own model all but rules a verdict out, the classifier is the likelier to be wrong.
MIN_OWN_SCORE = 0.02
# The cap leaves room for the rare opinions, which are the point.
MAX_PER_OPINION = 12
MAX_CHARS = 90

_CONTRAST = re.compile(r"\b(?:but|however|though|although|yet|except|if|than)\b|\?", re.IGNORECASE)


def short_sentences(texts: Iterable[str]) -> list[str]:
    found = (match.group().strip() for text in texts for match in sentences(text))
    return list(dict.fromkeys(s for s in found if len(s) <= MAX_CHARS and not _CONTRAST.search(s)))


def with_one_aspect(nlp: Language, texts: Iterable[str]) -> Iterator[Review]:
    seen: Counter[str] = Counter()
    for doc in nlp.pipe(texts):
        aspects = records.read(doc)
        if len(aspects) == 1 and aspects[0].opinions and aspects[0].polarity != "neutral":
            opinion = doc.text[slice(*aspects[0].opinions[0])].lower()
            seen[opinion] += 1
            if seen[opinion] <= MAX_PER_OPINION:
                yield Review(doc.text, tuple(aspects), scope="opinions")


@torch.no_grad()
def relabel(reviews: Sequence[Review]) -> Iterator[Review]:
    """The reviews that the classifier is sure of, with its verdict."""
    dtype = torch.bfloat16 if has_bfloat16(torch.device("cpu")) else torch.float32
    tokenizer = AutoTokenizer.from_pretrained(CLASSIFIER)
    model = AutoModelForSequenceClassification.from_pretrained(CLASSIFIER, dtype=dtype)
    for batch in minibatch(sorted(reviews, key=lambda review: len(review.text)), 64):
        inputs = tokenizer([review.text for review in batch], padding=True, return_tensors="pt")
        scores, classes = model(**inputs).logits.float().softmax(-1).max(-1)
        for review, score, index in zip(batch, scores.tolist(), classes.tolist(), strict=True):
            label, aspect = model.config.id2label[index].lower(), review.aspects[0]
            if score >= MIN_CLASSIFIER_SCORE and aspect.scores[label] >= MIN_OWN_SCORE:
                yield replace(review, aspects=(replace(aspect, polarity=label, scores=None),))
