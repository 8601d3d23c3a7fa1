"""Recurrent layers whose results do not depend on padding."""

from typing import Literal

import torch
from torch import Tensor, nn

from .layers import take

Cell = Literal["lstm", "gru"]


def reverse(vectors: Tensor, mask: Tensor) -> Tensor:
    """[N, T, D] with each row's real positions in reverse order and the padding still last."""
    position = torch.arange(mask.shape[1], device=mask.device)
    return take(vectors, torch.where(mask, mask.sum(1, keepdim=True) - 1 - position, position))


class Recurrent(nn.Module):
    """[N, T, input_width] to [N, T, `width`], with zeros at padding.

    The backward direction reads a reversed copy. Packed sequences would give the same states, but
    are slower on a CPU and make a GPU wait.
    """

    def __init__(
        self,
        input_width: int,
        hidden: int,
        *,
        cell: Cell = "lstm",
        bidirectional: bool = True,
        layers: int = 1,
    ) -> None:
        super().__init__()
        self.width = hidden * (2 if bidirectional else 1)
        make = nn.LSTM if cell == "lstm" else nn.GRU
        widths = [input_width] + [self.width] * (layers - 1)
        self.forwards, self.backwards = (
            nn.ModuleList(make(width, hidden, batch_first=True) for width in own)
            for own in (widths, widths if bidirectional else [])
        )

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        for layer, forwards in enumerate(self.forwards):
            states = [forwards(vectors)[0]]
            if self.backwards:
                states.append(reverse(self.backwards[layer](reverse(vectors, mask))[0], mask))
            vectors = torch.cat(states, dim=-1)
        return vectors * mask[..., None]
