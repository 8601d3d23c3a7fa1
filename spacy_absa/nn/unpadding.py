"""Running a transformer without paying for padding, which can be half of a training batch.

All real pieces go through the layers as one long row. Only attention sees them as a batch.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .dropout import drop

# The first position id of each architecture that is known to give the same result this way.
FIRST_POSITION = {"bert": 0, "albert": 0, "roberta": 2, "xlm-roberta": 2}
# The maths library compiles and keeps a kernel for every new shape.
LENGTH_STEP = 32
_NAME = "spacy_absa_unpadded"


def run_unpadded(transformer: Any, ids: Tensor, types: Tensor, mask: Tensor) -> Tensor:
    """[N, P, D]. The vectors at padded positions mean nothing."""
    from transformers import AttentionInterface

    AttentionInterface.register(_NAME, _attend)
    real = mask.flatten().nonzero()[:, 0]
    real = pad(real, (0, -len(real) % LENGTH_STEP))
    places = mask.flatten().cumsum(0) - 1
    config = transformer.config
    usual, config._attn_implementation = config._attn_implementation, _NAME
    try:
        row = transformer(
            input_ids=ids.flatten()[real][None],
            token_type_ids=types.flatten()[real][None],
            position_ids=(real % ids.shape[1] + FIRST_POSITION[config.model_type])[None],
            layout=(real, places, mask.bool()),
        ).last_hidden_state[0]
    finally:
        config._attn_implementation = usual
    return row.index_select(0, places).unflatten(0, ids.shape)


def _attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _: Tensor | None,
    *,
    layout: tuple[Tensor, Tensor, Tensor],
    dropout: float,
    scaling: float,
    **unused: Any,
) -> tuple[Tensor, None]:
    """Three of [1, heads, pieces, width] to [1, pieces, heads, width]."""
    real, places, mask = layout
    query, key, value = (
        row[0].transpose(0, 1).index_select(0, places).unflatten(0, mask.shape).transpose(1, 2)
        for row in (query, key, value)
    )
    scores = (query * scaling) @ key.transpose(2, 3)
    mixed = drop(scores.masked_fill(~mask[:, None, None], -torch.inf).softmax(-1), dropout) @ value
    return torch.index_select(mixed.transpose(1, 2).flatten(0, 1), 0, real)[None], None
