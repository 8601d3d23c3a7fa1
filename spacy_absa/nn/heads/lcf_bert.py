"""LCF-BERT."""

from typing import Literal

import torch
from torch import Tensor, nn

from ..attention import MultiHeadAttention
from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..settings import Count, CountOrZero, Share
from . import heads


@heads.register("lcf_bert")
class LcfBert(Head):
    """Zeng, Yang, Xu, Zhou and Han (2019), LCF: A Local Context Focus Mechanism for Aspect-Based
    Sentiment Classification.

    One encoder reads the sentence with the aspect (global) and alone (local). Local states at a
    distance d > radius from the aspect are multiplied by

        0 (`focus` "cdm")    or    1 - (d - radius) / n ("cdw")

    Both branches are concatenated and projected. Self-attention follows, of which only the first
    position, [CLS], is computed, since only that is pooled and classified.
    """

    views = ("sentence", "pair")

    def __init__(
        self,
        task: Task,
        *,
        focus: Literal["cdw", "cdm"] = "cdw",
        radius: CountOrZero = 3,
        n_heads: Count = 4,
        dropout: Share = 0.1,
    ) -> None:
        super().__init__()
        self.focus, self.radius = focus, radius
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(2 * task.width, task.width)
        self.attention = MultiHeadAttention(task.width, n_heads)
        self.pooler = nn.Linear(task.width, task.width)
        self.classifier = nn.Linear(task.width, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        words = torch.cat([x.sentence * self.local_weights(x)[..., None], x.pair], dim=-1)
        first = torch.cat([x.summary("sentence")[x.window], x.summary("pair")], dim=-1)
        states = self.project(self.dropout(torch.cat([first[:, None], words], dim=1)))
        mask = torch.cat([x.sentence_mask[:, :1], x.sentence_mask], dim=1)  # [A, 1 + T]
        attended = self.attention(states[:, :1], states, states, mask)[:, 0].tanh()
        return Verdict(self.classifier(self.pooler(attended).tanh()))

    def local_weights(self, x: Inputs) -> Tensor:
        """[A, T]"""
        beyond = (self.distance(x) - self.radius).clamp(min=0) * ~x.aspect_mask
        if self.focus == "cdm":
            return (beyond == 0).float()
        return (1 - beyond / x.length).clamp(min=0)

    def distance(self, x: Inputs) -> Tensor:
        return x.linear_distance.float()
