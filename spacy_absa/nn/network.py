"""An encoder times a head."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from .dropout import use_cheap_dropout
from .encoders import Encoder
from .head import Head
from .inputs import Inputs

# Not cuDNN's, which plans anew for each input shape.
_ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class Network(nn.Module):
    def __init__(self, encoder: Encoder, head: Head, *, frozen_encoder: bool = False) -> None:
        super().__init__()
        self.encoder = encoder.requires_grad_(not frozen_encoder)
        self.head = head
        use_cheap_dropout(self)
        # A pretrained encoder arrives in another mode than a new head.
        self.train()

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def feature_names(self) -> list[str]:
        """Every array that training reads."""
        parts = ("ids", "types", "mask", "bounds")
        of_views = [f"{view}_{part}" for view in self.head.views for part in parts]
        return ["mask", "aspects", *of_views, *self.head.needs]

    def inputs(
        self,
        fetch: Callable[[str], Any],
        *,
        rows: Tensor | None = None,
        mixed_precision: bool = False,
    ) -> Inputs:
        """Inputs that move arrays to the device, and run the encoder, when a head asks.

        `rows` is the output of a spaCy `tok2vec` layer, if that is the encoder.
        """
        return Inputs(
            _Tensors(self, fetch, rows, mixed_precision).get,
            first_piece_summarises=self.encoder.first_piece_summarises,
        )


class _Tensors:
    """One batch's tensors. A class, as a recursive closure would keep them alive in a cycle."""

    def __init__(
        self, network: Network, fetch: Callable[[str], Any], rows: Tensor | None, mixed: bool
    ) -> None:
        self._encoder, self._device = network.encoder, network.device
        self._fetch, self._rows, self._mixed = fetch, rows, mixed
        self._known: dict[str, Tensor] = {}

    def get(self, name: str) -> Tensor:
        if name not in self._known:
            if name.endswith("_pieces"):
                self._known[name] = self._encode(name.removesuffix("_pieces"))
            else:
                self._known[name] = torch.as_tensor(self._fetch(name), device=self._device)
        return self._known[name]

    def _encode(self, view: str) -> Tensor:
        ids = self.get(f"{view}_ids")
        if self._rows is not None:
            return self._rows[ids]
        precision = torch.autocast(self._device.type, torch.bfloat16, enabled=self._mixed)
        # The fused kernel's backward pass is several times slower on a CPU than the plain one.
        plain = self._encoder.training and self._device.type == "cpu"
        with precision, sdpa_kernel(SDPBackend.MATH if plain else _ATTENTION_KERNELS):
            return self._encoder(ids, self.get(f"{view}_types"), self.get(f"{view}_mask")).float()
