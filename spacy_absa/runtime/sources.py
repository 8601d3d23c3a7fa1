"""Where a new encoder's weights and vocabulary come from."""

import json
from collections.abc import Iterable

import numpy as np
import torch
from spacy.tokens import Doc

from ..errors import AbsaError
from ..nn.encoders import Encoder, StaticEncoder, TransformerEncoder
from ..vectors import read_vectors
from .archive import TOKENIZER, WORDS


def load_transformer(name: str) -> tuple[Encoder, dict[str, bytes]]:
    from tokenizers import Regex, models, normalizers, pre_tokenizers
    from transformers import AutoModel, AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        transformer = AutoModel.from_pretrained(name, dtype=torch.float32)
    except OSError as error:
        raise AbsaError(f"Cannot load the transformer {name!r}: {error}") from error
    for weight in transformer.parameters():
        # Weights that are mapped from the file can be misaligned, which slows every step.
        weight.data = weight.data.clone()
    if isinstance(tokenizer.model, models.WordPiece):
        # WordPiece turns a whole word into [UNK] if an emoji touches it.
        symbols = pre_tokenizers.Split(Regex(r"[\p{So}\p{Sk}]"), "isolated")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([tokenizer.pre_tokenizer, symbols])
    straight_quotes = [
        normalizers.Replace(Regex("[‘’´]"), "'"),
        normalizers.Replace(Regex("[“”]"), '"'),
    ]
    own = [tokenizer.normalizer] if tokenizer.normalizer else []
    tokenizer.normalizer = normalizers.Sequence([*straight_quotes, *own])
    return TransformerEncoder(transformer), {TOKENIZER: tokenizer.to_str().encode()}


def load_word_vectors(
    source: str, docs: Iterable[Doc], n_frequent: int
) -> tuple[Encoder, dict[str, bytes]]:
    """The source's first `n_frequent` vectors and those of the training words.

    The model carries this table, so it does not depend on the host pipeline's vectors.
    """
    seen = {form for doc in docs for token in doc for form in (token.text, token.lower_)}
    entries = read_vectors(source)
    kept = {
        word: np.asarray(vector, dtype=np.float32)
        for rank, (word, vector) in enumerate(entries)
        if rank < n_frequent or word in seen
    }
    if not kept or len({len(vector) for vector in kept.values()}) != 1:
        raise AbsaError(f"{source} must hold word vectors, all of one width.")
    table = np.stack(list(kept.values()))
    unknown = np.zeros_like(table[:1])
    encoder = StaticEncoder(torch.from_numpy(np.concatenate([unknown, table])))
    return encoder, {WORDS: json.dumps(list(kept)).encode()}
