"""The interface that every method implements."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor, nn

from .inputs import Inputs
from .layers import soft_cross_entropy

Targets = Mapping[str, Tensor]


@dataclass(frozen=True)
class Task:
    """What the encoder gives and what the training data can teach."""

    width: int
    labels: tuple[str, ...]
    scopes: tuple[str, ...]
    opinions: bool


class Verdict(NamedTuple):
    """Logits: polarity [A, C] and, if the head links opinions, their BIO tags [A, T, 3]."""

    polarity: Tensor
    opinions: Tensor | None = None


class Head(nn.Module):
    """A network over token vectors. It finds aspects (`tag`), judges them (`judge`), or both.

    Subclasses take the task and their own keyword-only settings. The attributes below can be set
    per instance where a setting changes them.
    """

    #: Encoder views, from `features.batch.VIEWS`.
    views: tuple[str, ...] = ("sentence",)
    #: Features read as `x["name"]`.
    needs: tuple[str, ...] = ()
    #: Whether a Doc without a dependency tree is an error.
    needs_parse: bool = False
    #: One name per layer of `tag`: scopes, and `OPINION_LAYER`. Empty if it finds nothing.
    tag_layers: tuple[str, ...] = ()
    #: The entry of `features.decoding.DECODERS` that turns `tag`'s scores into spans.
    decoder: str = "bio"
    judges: bool = True
    links_opinions: bool = False
    #: False if the network cannot be traced, and so always needs torch.
    exportable: bool = True
    #: The weight of per-token losses against the polarity loss.
    tag_weight: float = 1.0

    def tag(self, x: Inputs) -> Tensor:
        """Scores [W, T, K, C] for the K tag layers. Aspects are not known yet."""
        raise NotImplementedError

    def judge(self, x: Inputs) -> Verdict:
        """Called with at least one aspect. Name the output layer `classifier`, so that
        fine-tuning on another label set can keep the rows of shared labels."""
        raise NotImplementedError

    def loss(self, x: Inputs, gold: Targets) -> Tensor:
        """Cross-entropy on each output. `gold` is described in `features.targets.collate`."""
        loss = gold["polarity"].new_zeros(())
        if self.tag_layers:
            loss = loss + self.tag_weight * soft_cross_entropy(self.tag(x), gold["tags"])
        if self.judges and len(gold["polarity"]):
            polarity, opinions = self.judge(x)
            loss = loss + soft_cross_entropy(polarity, gold["polarity"])
            if opinions is not None:
                loss = loss + self.tag_weight * soft_cross_entropy(opinions, gold["opinions"])
        return loss
