"""Encoders: piece ids [N, P] to vectors [N, P, D]."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from .unpadding import FIRST_POSITION, run_unpadded


class Encoder(nn.Module):
    width: int
    first_piece_summarises = False

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor) -> Tensor:
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        """JSON from which `build_encoder` makes an encoder of the same shape."""
        raise NotImplementedError


class TransformerEncoder(Encoder):
    """A Hugging Face model."""

    first_piece_summarises = True

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        if hasattr(transformer, "pooler"):
            transformer.pooler = None
        self.transformer = transformer
        self.width = transformer.config.hidden_size
        self._has_types = getattr(transformer.config, "type_vocab_size", 1) > 1

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor) -> Tensor:
        can_unpad = self.training and self.transformer.config.model_type in FIRST_POSITION
        if can_unpad and ids.is_cpu:
            return run_unpadded(self.transformer, ids, types * self._has_types, mask)
        extra = {"token_type_ids": types} if self._has_types else {}
        return self.transformer(input_ids=ids, attention_mask=mask, **extra).last_hidden_state

    def describe(self) -> dict[str, Any]:
        config = self.transformer.config.to_dict()
        config.pop("_name_or_path", None)
        return {"kind": "transformer", "config": config}


class StaticEncoder(Encoder):
    """A table of word vectors."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.table = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.width = vectors.shape[1]

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor) -> Tensor:
        return self.table(ids)

    def describe(self) -> dict[str, Any]:
        return {"kind": "static", "rows": self.table.num_embeddings, "width": self.width}


class Tok2VecEncoder(Encoder):
    """Stands for a spaCy layer, which lives outside torch and hands its rows in with each batch."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def describe(self) -> dict[str, Any]:
        return {"kind": "tok2vec", "width": self.width}


def build_encoder(description: Mapping[str, Any]) -> Encoder:
    """An encoder whose weights are yet to be loaded."""
    if description["kind"] == "tok2vec":
        return Tok2VecEncoder(description["width"])
    if description["kind"] == "static":
        return StaticEncoder(torch.empty(description["rows"], description["width"]))
    from transformers import AutoConfig, AutoModel

    config = AutoConfig.for_model(**description["config"])
    return TransformerEncoder(AutoModel.from_config(config, dtype=torch.float32))
