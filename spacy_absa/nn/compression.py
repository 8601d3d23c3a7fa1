"""Making a BERT-style encoder cheaper while it trains."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor, nn

ACTIVATION_LIMIT = 4.0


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
def outlier_losses(encoder: nn.Module) -> Iterator[list[Tensor]]:
    """Collects, for each linear layer that runs, how far its input peaks above `ACTIVATION_LIMIT`.

    int8 has one scale per sequence, so a few huge values, as BERT has on [CLS] and [SEP], leave
    all the others with a handful of levels.
    """
    losses: list[Tensor] = []

    def measure(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks = inputs[0].flatten(1).abs().max(dim=1).values.float()
        losses.append((peaks / ACTIVATION_LIMIT).clamp(min=1).log().mean())

    layers = [module for module in encoder.modules() if isinstance(module, nn.Linear)]
    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(layer.register_forward_pre_hook(measure))
        yield losses
