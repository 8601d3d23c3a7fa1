"""Running and updating the network in PyTorch."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from thinc.api import Optimizer
from torch import Tensor

from ..features.batch import Batch
from ..nn.inputs import Inputs
from ..nn.layers import kernel_alignment
from ..nn.network import Network
from .device import fast_arithmetic, has_bfloat16

LIKENESS_WEIGHT = 2.0

if hasattr(os, "register_at_fork"):
    # A forked child hangs in the thread pool that it inherits, unless it stays on one thread.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class TorchEngine:
    def __init__(self, network: Network) -> None:
        self.network = network
        # Off for inference by default: bf16 rounding would make results depend on batch mates.
        self.mixed_precision_inference = False
        self.optimizer: torch.optim.Optimizer | None = None

    def start(self, batch: Batch, rows: np.ndarray | None = None) -> "TorchPass":
        if self.network.training:
            self.network.eval()
        mixed = self.mixed_precision_inference and has_bfloat16(self.network.device)
        inputs = self.network.inputs(
            batch.__getitem__, rows=self._tensor(rows), mixed_precision=mixed
        )
        return TorchPass(self.network, inputs)

    def _tensor(self, rows: np.ndarray | None) -> Tensor | None:
        return None if rows is None else torch.as_tensor(rows, device=self.network.device)

    def loss(
        self, fetch: Callable[[str], Any], targets: Mapping[str, Any], rows: Tensor | None = None
    ) -> Tensor:
        """The head's loss. A teacher's token vectors among the targets add one on the encoder."""
        if not self.network.training:
            self.network.train()
        device = self.network.device
        gold = {name: torch.as_tensor(t, device=device).float() for name, t in targets.items()}
        inputs = self.network.inputs(fetch, rows=rows, mixed_precision=has_bfloat16(device))
        loss = self.network.head.loss(inputs, gold)
        if "tokens" in gold:
            own, taught = inputs.tokens[inputs.mask], gold["tokens"][inputs.mask]
            loss = loss + LIKENESS_WEIGHT * (1 - kernel_alignment(own, taught))
        return loss

    @fast_arithmetic()
    def step(self, settings: Optimizer, head_rate: float) -> None:
        """Apply the gradients with the torch optimizer that matches Thinc's current settings.

        Thinc's own has one rate for all weights, clips per tensor and decays biases and norms.
        """
        if self.optimizer is None:
            self.optimizer = self._create_optimizer(settings)
        for group in self.optimizer.param_groups:
            group["lr"] = settings.learn_rate * (head_rate if group["in_head"] else 1.0)
        if settings.grad_clip:
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), settings.grad_clip)
        self.optimizer.step()
        self.optimizer.zero_grad()

    def _create_optimizer(self, settings: Optimizer) -> torch.optim.Optimizer:
        groups = []
        for part in (self.network.encoder, self.network.head):
            for is_matrix in (True, False):
                trainable = [p for p in part.parameters() if p.requires_grad]
                groups.append(
                    {
                        "params": [p for p in trainable if (p.ndim > 1) == is_matrix],
                        "weight_decay": settings.L2 if is_matrix else 0.0,
                        "in_head": part is self.network.head,
                    }
                )
        if not settings.b1 and not settings.b2:
            return torch.optim.SGD(groups)
        return torch.optim.Adam(
            groups,
            betas=(settings.b1, settings.b2),
            eps=settings.eps,
            decoupled_weight_decay=settings.L2_is_weight_decay,
            fused=True,
        )


class TorchPass:
    def __init__(self, network: Network, inputs: Inputs) -> None:
        self._head, self._inputs = network.head, inputs

    @torch.no_grad()
    def encode(self, view: str) -> np.ndarray:
        return self._inputs[f"{view}_pieces"].cpu().numpy()

    @torch.no_grad()
    def tokens(self) -> np.ndarray:
        return self._inputs.tokens.cpu().numpy()

    @torch.no_grad()
    def tag(self) -> np.ndarray:
        return self._head.tag(self._inputs).cpu().numpy()

    @torch.no_grad()
    def judge(self) -> tuple[np.ndarray, np.ndarray | None]:
        polarity, opinions = self._head.judge(self._inputs)
        return polarity.cpu().numpy(), None if opinions is None else opinions.cpu().numpy()
