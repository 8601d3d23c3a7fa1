"""Dropout that is cheap on a CPU, where drawing torch's own masks takes a sixth of a step."""

import torch
from torch import Tensor, nn


def drop(x: Tensor, p: float) -> Tensor:
    """On a CPU one draw decides eight values, a byte each, so `p` is rounded to 1/256."""
    if not x.is_cpu or p in (0, 1):
        return nn.functional.dropout(x, p)
    draws = torch.empty(x.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
    cut = min(round(256 * p), 255)
    kept = draws.view(torch.uint8)[: x.numel()].view(x.shape) >= cut
    return x * kept * (256 / (256 - cut))


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return drop(input, self.p) if self.training else input


def use_cheap_dropout(network: nn.Module) -> None:
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Dropout:
                setattr(parent, name, Dropout(child.p))
