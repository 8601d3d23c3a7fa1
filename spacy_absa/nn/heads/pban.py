"""PBAN."""

import torch
from torch import nn

from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import attend, dot, masked_mean, masked_softmax
from ..recurrent import Recurrent
from ..settings import Count, Share
from . import heads

MAX_DISTANCE = 50


@heads.register("pban")
class Pban(Head):
    """Gu, Zhang, Hou and Song (2018), A Position-aware Bidirectional Attention Network for
    Aspect-level Sentiment Analysis.

    One BiGRU reads the words with an embedding of their distance from the aspect, giving h, and
    another the aspect, giving t. Then

        s_j = sum_i softmax_i(tanh(h_i W_m t_j + b_m)) h_i
        r   = sum_j softmax_j(tanh(mean(h) W_n t_j + b_n)) s_j

    and the classifier reads tanh(W_r r + b_r).
    """

    needs = ("aspect_tokens",)

    def __init__(
        self, task: Task, *, hidden: Count = 200, distance_width: Count = 100, dropout: Share = 0.5
    ) -> None:
        super().__init__()
        width = 2 * hidden
        self.dropout = nn.Dropout(dropout)
        self.distances = nn.Embedding(MAX_DISTANCE + 1, distance_width)
        nn.init.uniform_(self.distances.weight, -0.1, 0.1)
        self.sentence_gru = Recurrent(task.width + distance_width, hidden, cell="gru")
        self.aspect_gru = Recurrent(task.width, hidden, cell="gru")
        self.w_m, self.w_n = (nn.Linear(width, width, bias=False) for _ in range(2))
        self.b_m, self.b_n = (nn.Parameter(torch.zeros(1)) for _ in range(2))
        self.w_r = nn.Linear(width, width)
        self.classifier = nn.Linear(width, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        words, h_mask, t_mask = self.dropout(x.sentence), x.sentence_mask, x.aspect_rows_mask
        position = self.distances(x.linear_distance.clamp(max=MAX_DISTANCE))
        h = self.sentence_gru(torch.cat([words, position], dim=-1), h_mask)  # [A, T, 2 hidden]
        t = self.aspect_gru(x.aspect_rows(words), t_mask)  # [A, M, 2 hidden]
        scores = torch.tanh(self.w_m(t) @ h.transpose(1, 2) + self.b_m)  # [A, M, T]
        s = masked_softmax(scores, h_mask[:, None]) @ h
        r = attend(torch.tanh(dot(self.w_n(t), masked_mean(h, h_mask)) + self.b_n), s, t_mask)
        return Verdict(self.classifier(self.w_r(r).tanh()))
