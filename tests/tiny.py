"""A tiny data set and encoder, for tests that train."""

import re
from string import ascii_lowercase

import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_absa.corpus.docs import attach_gold
from spacy_absa.corpus.examples import unlabelled_copy
from spacy_absa.corpus.review import Aspect, Review

_VERDICTS = {"great": "positive", "lovely": "positive", "awful": "negative", "okay": "neutral"}
_CLAUSE = re.compile(r"(pump|lid|tea list|staff) (?:is|was) (great|lovely|awful|okay)")
_TEXTS = [
    "The pump is great.",
    "The lid was awful.",
    "The staff is okay.",
    "The pump was awful but the lid is lovely.",
    "The tea list is great and the staff was awful.",
    "The lid is okay, the tea list was awful.",
    "Our staff was lovely. The pump is okay.",
    "We came by bus.",
]


def _labelled(text):
    aspects = (Aspect(*m.span(1), _VERDICTS[m[2]], (m.span(2),)) for m in _CLAUSE.finditer(text))
    return Review(text, tuple(aspects))


REVIEWS = [_labelled(text) for text in _TEXTS]
WORDS = sorted({word for text in _TEXTS for word in re.findall(r"\w+|[.,]", text.lower())})


def save_tiny_transformer(folder):
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [*ascii_lowercase, *(f"##{letter}" for letter in ascii_lowercase)]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *letters]
    tokenizer = BertTokenizer(vocab={piece: i for i, piece in enumerate(vocabulary)})
    tokenizer.model_max_length = 512
    tokenizer.save_pretrained(folder)
    fix_random_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)


def transformer_model(path, head="tree_attention", **settings):
    """The `model` config of a new network on the transformer at `path`."""
    return {
        "@architectures": "spacy_absa.Network.v1",
        "encoder": {"@architectures": "spacy_absa.TransformerEncoder.v1", "name": path},
        "head": {"name": head, **settings},
    }


def examples(host, reviews=REVIEWS):
    references = (attach_gold(host(review.text), review) for review in reviews)
    return [Example(unlabelled_copy(reference), reference) for reference in references]


def train(model, training_examples, *, factory="absa_polarity", steps=80, rate=3e-3):
    """A blank pipeline with one trained component."""
    fix_random_seed(0)
    nlp = spacy.blank("en", vocab=training_examples[0].reference.vocab)
    pipe = nlp.add_pipe(factory, config={"model": model})
    pipe.initialize(lambda: training_examples, nlp=nlp)
    optimizer = Adam(rate)
    for _ in range(steps):
        pipe.update(training_examples, sgd=optimizer)
    return nlp


def verdicts(doc):
    return [(aspect.text, aspect._.polarity) for aspect in doc._.aspects]
