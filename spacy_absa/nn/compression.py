"""Making a BERT-style encoder cheaper while it trains."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

# The ranges of `runtime.export.quantise`: 7-bit signed weights, 8-bit unsigned activations.
WEIGHT_LEVELS = 64
ACTIVATION_LEVELS = 255


def keep_layers(encoder: Any, count: int) -> None:
    """Keep `count` evenly spaced layers, the first and last among them."""
    stack = encoder.transformer.encoder
    kept = torch.linspace(0, len(stack.layer) - 1, count).round().int().tolist()
    stack.layer = nn.ModuleList(stack.layer[index] for index in kept)
    encoder.transformer.config.num_hidden_layers = count


@torch.no_grad()
def narrow_feed_forward(encoder: Any, width: int, optimizer: torch.optim.Optimizer) -> None:
    """Keep the `width` most useful units of each feed-forward layer.

    Removing a weight costs about its square times its mean squared gradient, which Adam tracks.
    """
    for layer in encoder.transformer.encoder.layer:
        up, down = layer.intermediate.dense, layer.output.dense
        usefulness = (down.weight.square() * optimizer.state[down.weight]["exp_avg_sq"]).sum(0)
        kept = usefulness.topk(width).indices.sort().values
        up.weight, up.bias = nn.Parameter(up.weight[kept]), nn.Parameter(up.bias[kept])
        down.weight = nn.Parameter(down.weight[:, kept].contiguous())
        up.out_features = down.in_features = width
    encoder.transformer.config.intermediate_size = width


@contextmanager
def simulate_int8(encoder: nn.Module, *, enabled: bool = True) -> Iterator[None]:
    """Round each linear layer's weights and inputs as the exported graph will."""
    layers = [m for m in encoder.modules() if isinstance(m, nn.Linear)] if enabled else []
    for layer in layers:
        layer.forward = partial(_rounded_linear, layer)  # type: ignore[method-assign]
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward


def _rounded_linear(layer: nn.Linear, x: Tensor) -> Tensor:
    """Weights have a scale per output; inputs [N, P, D] have one per sequence."""
    weight_step = layer.weight.detach().abs().amax(1, keepdim=True) / WEIGHT_LEVELS
    low, high = x.detach().flatten(1).float().aminmax(dim=1)
    input_step = (high.clamp(min=0) - low.clamp(max=0))[:, None, None] / ACTIVATION_LEVELS
    return linear(_round(x, input_step), _round(layer.weight, weight_step), layer.bias)


def _round(values: Tensor, step: Tensor) -> Tensor:
    """To a multiple of `step`. The gradient passes straight through."""
    step = step.clamp(min=1e-12)
    return values + ((values / step).round() * step - values).detach()
