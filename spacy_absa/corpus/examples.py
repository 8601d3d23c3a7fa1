"""The corpus reader and batcher that the training configs name."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import cast

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.util import minibatch
from thinc.types import Ints2d

from ..errors import AbsaError
from .docs import gold_review
from .review import ASPECT_TERMS, ASPECTS

_SYNTAX = ("DEP", "TAG", "POS", "LEMMA")
_BATCHES_PER_SORT = 50


def create_corpus(
    path: Path | None, given: bool = False, keep_parse: bool = True
) -> Callable[[Language], Iterator[Example]]:
    """Like `spacy.Corpus.v1`, but the component also gets the parse that is stored in the corpus.

    given: hand the component the gold spans, as a model that cannot find aspects needs. Docs in
        which only some aspects are marked always come with theirs.
    keep_parse: turn this off when the same run trains a tagger or parser, which would otherwise
        be shown its own answers.
    """
    if path is None:
        raise AbsaError("Name the corpus with --paths.train and --paths.dev.")
    if not Path(path).exists():
        raise AbsaError(f"There is no corpus at {path}.")
    return partial(_read_examples, Path(path), given, keep_parse)


def _read_examples(path: Path, given: bool, keep_parse: bool, nlp: Language) -> Iterator[Example]:
    for file in walk_corpus(path, ".spacy"):
        for reference in DocBin().from_disk(file).get_docs(nlp.vocab):
            if len(reference):
                yield Example(unlabelled_copy(reference, given, keep_parse), reference)


def unlabelled_copy(reference: Doc, given: bool = False, keep_parse: bool = True) -> Doc:
    doc = Doc(
        reference.vocab,
        words=[token.text for token in reference],
        spaces=[bool(token.whitespace_) for token in reference],
    )
    if keep_parse:
        syntax: list[int | str] = [attr for attr in _SYNTAX if reference.has_annotation(attr)]
        syntax += ["HEAD"] if "DEP" in syntax else []
        if syntax:
            doc.from_array(syntax, cast(Ints2d, reference.to_array(syntax)))
    review = gold_review(reference)
    if review is not None and (given or not review.complete):
        doc.spans[ASPECT_TERMS] = [doc[span.start : span.end] for span in reference.spans[ASPECTS]]
    return doc


def create_batcher(size: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of `size` Docs of similar length, in random order."""
    return partial(_batch_by_length, size)


def _batch_by_length(size: int, examples: Iterable[Example]) -> Iterator[list[Example]]:
    for buffer in minibatch(examples, size * _BATCHES_PER_SORT):
        batches = list(minibatch(sorted(buffer, key=len), size))
        random.shuffle(batches)
        yield from batches
