"""Albert-DP."""

from typing import Literal

import torch
from torch import Tensor, nn

from ...features.syntax import MAX_TREE_DISTANCE
from ..attention import TwoWayAttention
from ..head import Head, Targets, Task, Verdict
from ..inputs import Inputs
from ..layers import soft_cross_entropy
from ..recurrent import Cell, Recurrent
from ..settings import Count, Share
from . import heads


@heads.register("albert_dp")
class AlbertDp(Head):
    """Wang Yueyue (2023): ALBERT with dependency-parse distances.

    The sentence and the aspect are encoded separately. Each sentence word gets an embedding of its
    distance from the aspect, and each side goes through its own BiGRU and

        PCT(h) = ELU(h W1 + b1) W2 + b2

    `TwoWayAttention` gives [m1; m2], which a dense ReLU layer and a softmax classify. The loss is
    CE against (1 - smoothing) onehot + smoothing / C.
    """

    views = ("sentence", "aspect")

    def __init__(
        self,
        task: Task,
        *,
        hidden: Count = 150,
        layers: Count = 2,
        dense: Count = 200,
        distance_width: Count = 100,
        distance: Literal["tree", "linear"] = "tree",
        cell: Cell = "gru",
        pct: bool = True,
        smoothing: Share = 0.1,
        dropout: Share = 0.2,
    ) -> None:
        super().__init__()
        self.needs_parse = distance == "tree"
        self.needs = ("tree_distance",) if self.needs_parse else ()
        self.smoothing = smoothing
        width = 2 * hidden
        self.distances = nn.Embedding(MAX_TREE_DISTANCE + 1, distance_width)
        self.sentence_rnn = Recurrent(task.width + distance_width, hidden, cell=cell, layers=layers)
        self.aspect_rnn = Recurrent(task.width, hidden, cell=cell, layers=layers)
        self.sentence_pct, self.aspect_pct = (
            nn.Sequential(nn.Linear(width, width), nn.ELU(), nn.Linear(width, width))
            if pct
            else nn.Identity()
            for _ in range(2)
        )
        self.attention = TwoWayAttention(width)
        self.dense = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * width, dense), nn.ReLU())
        self.classifier = nn.Linear(dense, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        distance = x["tree_distance"] if self.needs_parse else x.linear_distance
        position = self.distances(distance.clamp(max=MAX_TREE_DISTANCE))
        words = torch.cat([x.sentence, position], dim=-1)
        h = self.sentence_pct(self.sentence_rnn(words, x.sentence_mask))  # [A, T, 2 hidden]
        q = self.aspect_pct(self.aspect_rnn(x.aspect_alone, x.aspect_alone_mask))  # [A, M, ...]
        both = self.attention(h, x.sentence_mask, q, x.aspect_alone_mask)
        return Verdict(self.classifier(self.dense(both)))

    def loss(self, x: Inputs, gold: Targets) -> Tensor:
        return soft_cross_entropy(self.judge(x).polarity, smooth(gold["polarity"], self.smoothing))


def smooth(targets: Tensor, epsilon: float) -> Tensor:
    """An unlabelled row of zeros stays one."""
    return (1 - epsilon) * targets + epsilon * targets.mean(-1, keepdim=True)
