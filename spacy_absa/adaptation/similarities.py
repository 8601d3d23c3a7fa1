"""Documents as vectors whose dot product says how alike they are in sentiment."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import spacy
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import normalize
from spacy.util import minibatch

from ..errors import AbsaError
from ..features.batch import Batch
from ..features.windows import cut, read_docs, similar_lengths
from ..runtime.architectures import pretrained
from ..runtime.inference import CPU_BATCH
from ..runtime.model import shim_of
from .labels import Coding
from .neighbours import unit
from .smoothing import Vectors

SENTIMENT_TERMS = 5000
MAX_ENCODED_CHARS = 20_000

# Chinese and Japanese have no spaces, so each of their characters is a word.
_WORD = r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\u3040-\u30ff\u4e00-\u9fff]+(?:['’]\w+)?|[!?]"
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|[\n。！？]")
_HASHING = HashingVectorizer(
    token_pattern=_WORD,
    ngram_range=(1, 2),
    n_features=2**22,
    alternate_sign=False,
    norm=None,
    dtype=np.float32,
)


class Domains:
    """The labelled source and the unlabelled target. Rows are the source's, then the target's."""

    def __init__(self, source: Sequence[str], coding: Coding, target: Sequence[str]) -> None:
        self.texts, self.coding, self.n_source = [*source, *target], coding, len(source)
        counts = _HASHING.transform(self.texts)
        self._terms = np.flatnonzero(np.bincount(counts.indices, minlength=1) > 1)
        counts = counts[:, self._terms]
        if not np.intersect1d(counts[: len(source)].indices, counts[len(source) :].indices).size:
            raise AbsaError("The source and the target share no word. Are they in one language?")
        self.tfidf = sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))

    @cached_property
    def first_guess(self) -> np.ndarray:
        """y0: a linear model over words and word pairs, trained on the source alone."""
        source, target = self.tfidf[: self.n_source], self.tfidf[self.n_source :]
        if self.coding.is_rating:
            ridge = Ridge(alpha=0.3).fit(source, self.coding.y[:, 0])
            return ridge.predict(target).clip(-1, 1).astype(float)[:, None]
        model = LogisticRegression(C=10, max_iter=1000).fit(source, self.coding.indices)
        return self.coding.from_probabilities(model.predict_proba(target).astype(float))

    @cached_property
    def polarities(self) -> np.ndarray:
        """[terms, label columns] how strongly a term goes with each label; 0 if it hardly does.

        The papers take sentiment words from a lexicon. Ours are learned, so that any language and
        the target's own words are covered: a term's z-score against the source's labels plus that
        against the target's first guesses.
        """
        present = (self.tfidf > 0).astype(np.float32)
        scores = _z_scores(present[: self.n_source], self.coding.y)
        scores += _z_scores(present[self.n_source :], self.first_guess)
        strength = np.abs(scores)
        weakest = np.sort(strength, axis=0)[-min(SENTIMENT_TERMS, len(strength))]
        return (np.sign(scores) * np.sqrt(strength) * (strength >= weakest)).astype(np.float32)

    def count_terms(self, texts: Sequence[str]) -> sparse.csr_array:
        return sparse.csr_array(_HASHING.transform(texts)[:, self._terms])


def _z_scores(present: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    standard = (y - y.mean(axis=0)) / (y.std(axis=0) + 1e-9)
    n_with = present.sum(axis=0)[:, None]
    # The 2 keeps a term of one or two documents from looking certain.
    return present.T @ standard / np.sqrt(n_with * (1 - n_with / len(y)) + 2)


def sentiment_words(domains: Domains) -> Vectors:
    """Cosine over sentiment-bearing words, each weighted by its strength."""
    strength = np.abs(domains.polarities).max(axis=1)
    bearing = np.flatnonzero(strength)
    if not bearing.size:
        raise AbsaError("No word goes with one label more than another. Add source documents.")
    weighted = domains.tfidf[:, bearing] @ sparse.diags_array(strength[bearing])
    return sparse.csr_array(normalize(weighted))


def positive_words(domains: Domains) -> Vectors:
    """Closeness of the share of positive words among the sentiment-bearing ones."""
    polarities = domains.polarities
    return _shares(domains.tfidf @ polarities.clip(min=0), domains.tfidf @ -polarities.clip(max=0))


def positive_sentences(domains: Domains) -> Vectors:
    """Closeness of the share of positive sentences. A sentence's words vote by their strength."""
    signs = []
    for texts in minibatch(domains.texts, 2000):
        sentences = [_SENTENCE_BREAK.split(text) for text in texts]
        votes = domains.count_terms([s for own in sentences for s in own]) @ domains.polarities
        edges = np.cumsum([0, *map(len, sentences)])
        signs += [np.sign(votes[start:end]) for start, end in pairwise(edges)]
    return _shares(*(np.array([(own == side).sum(axis=0) for own in signs]) for side in (1, -1)))


def _shares(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
    """As in Goldberg and Zhu (2006), the cosine of (share, 1 - share)."""
    return unit(np.hstack([positive, negative]).astype(np.float32))


def encoder(domains: Domains) -> Vectors:
    """Ours: cosine of the bundled encoder's mean vectors, less their domain's mean."""
    return without_domain(embed(domains.texts), domains.n_source)


def without_domain(embeddings: np.ndarray, n_source: int) -> np.ndarray:
    return np.vstack([unit(own - own.mean(axis=0)) for own in np.split(embeddings, [n_source])])


def embed(texts: Sequence[str]) -> np.ndarray:
    """The mean of the bundled encoder's piece vectors over the start of each text."""
    shim = shim_of(pretrained())
    means = []
    for chunk in minibatch(texts, 2000):
        # A tokenizer remembers every word that it has seen, so each chunk gets a new one.
        docs = spacy.blank("en").pipe(text[:MAX_ENCODED_CHARS] for text in chunk)
        for reading in read_docs(docs, shim.pieces):
            windows = cut(reading, shim.spec.context)
            total, n_pieces = 0.0, 0
            for group in similar_lengths([len(window) for window in windows], CPU_BATCH):
                batch = Batch([windows[index] for index in group], shim.pieces)
                vectors = shim.engine.start(batch).encode("sentence")
                real = vectors[batch["sentence_mask"] > 0]
                total, n_pieces = total + real.sum(axis=0), n_pieces + len(real)
            means.append(total / n_pieces)
    return np.array(means, dtype=np.float32)


SIMILARITIES: dict[str, Callable[[Domains], Vectors]] = {
    "encoder": encoder,
    "sentiment-words": sentiment_words,
    "positive-words": positive_words,
    "positive-sentences": positive_sentences,
}
