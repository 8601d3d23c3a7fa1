"""Matching token attributes against a list of strings inside the network."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from ..features.lexical import string_ids


class Lookup(nn.Module):
    """Ids from `features.lexical` to the string's place in the list, from 1; 0 if it is absent."""

    ids: Tensor

    def __init__(self, strings: Iterable[str]) -> None:
        super().__init__()
        # The empty string is the id of padding.
        ids = torch.from_numpy(string_ids(dict.fromkeys(["", *strings])))
        self.size = len(ids)
        self.register_buffer("ids", ids, persistent=False)

    def forward(self, ids: Tensor) -> Tensor:
        return (ids[..., None] == self.ids).int().argmax(-1)
