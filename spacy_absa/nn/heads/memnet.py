"""MemNet."""

from typing import Literal

import torch
from torch import Tensor, nn

from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import attend
from ..settings import Count, Share
from . import heads

MAX_DISTANCE = 50


@heads.register("memnet")
class MemNet(Head):
    """Tang, Qin and Liu (2016), Aspect Level Sentiment Classification with Deep Memory Network.

    The memory m holds the words around the aspect; the query x starts as the mean aspect vector.
    Every hop uses the same parameters:

        g_i = tanh(w . [m_i; x] + b)
        x  <- sum_i softmax(g)_i m_i + (W x + c)

    With l_i the distance from the aspect, n words and dimensions k = 1..d, `location` chooses

        0: m_i = e_i
        1: m_i = e_i * v_i, v_i[k] = (1 - l_i / n) - (k / d)(1 - 2 l_i / n)
        2: m_i = (1 - l_i / n) e_i
        3: m_i = e_i + P[l_i]
        4: m_i = e_i * sigmoid(P[l_i])
    """

    def __init__(
        self,
        task: Task,
        *,
        hops: Count = 7,
        location: Literal[0, 1, 2, 3, 4] = 2,
        dropout: Share = 0.2,
    ) -> None:
        super().__init__()
        self.hops, self.location = hops, location
        self.dropout = nn.Dropout(dropout)
        # The two halves of w: the memory's is the same in every hop.
        self.memory_score = nn.Linear(task.width, 1)
        self.query_score = nn.Linear(task.width, 1, bias=False)
        self.carry = nn.Linear(task.width, task.width)
        if location in (3, 4):
            self.positions = nn.Embedding(MAX_DISTANCE + 1, task.width)
        self.classifier = nn.Linear(task.width, len(task.labels))
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -0.01, 0.01)

    def judge(self, x: Inputs) -> Verdict:
        memory = self.locate(self.dropout(x.tokens)[x.window], x.linear_distance, x.length)
        context = x.sentence_mask & ~x.aspect_mask
        memory_score = self.memory_score(memory)[..., 0]  # [A, T]
        query = x.aspect_mean  # [A, D]
        for _ in range(self.hops):
            g = torch.tanh(memory_score + self.query_score(query))
            query = attend(g, memory, context) + self.carry(query)
        return Verdict(self.classifier(query))

    def locate(self, e: Tensor, distance: Tensor, n: Tensor) -> Tensor:
        """The memory [A, T, D] from word vectors [A, T, D], l [A, T] and n [A, 1]."""
        if self.location == 0:
            return e
        if self.location in (3, 4):
            p = self.positions(distance.clamp(max=MAX_DISTANCE))
            return e + p if self.location == 3 else e * p.sigmoid()
        relative = (distance / n)[..., None]
        if self.location == 2:
            return e * (1 - relative)
        d = self.carry.in_features
        k = torch.arange(1, d + 1, device=e.device)
        return e * (1 - relative - k / d * (1 - 2 * relative))
