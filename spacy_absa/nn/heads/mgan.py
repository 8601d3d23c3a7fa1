"""MGAN."""

import torch
from torch import Tensor, nn

from ..attention import TwoWayAttention
from ..head import Head, Targets, Task, Verdict
from ..inputs import Inputs
from ..layers import attend, dot, masked_mean, masked_softmax, soft_cross_entropy, weighted_sum
from ..recurrent import Recurrent
from ..settings import Count, Share, Weight
from . import heads


@heads.register("mgan")
class Mgan(Head):
    """Fan, Feng and Zhao (2018), Multi-grained Attention Network for Aspect-Level Sentiment
    Classification.

    Two BiLSTMs give H, weighted by position (`Inputs.proximity`), and Q. The classifier reads both
    results of `TwoWayAttention` and the two coarse summaries

        sum_i a_i H_i with a = softmax_i(H_i W_h mean(Q)), and sum_j softmax_j(Q_j W_q mean(H)) Q_j

    `alignment_loss` rewards aspects with different labels for attending to different words.
    """

    needs = ("aspect_tokens", "fellows")

    def __init__(
        self, task: Task, *, hidden: Count = 300, alignment: Weight = 0.1, dropout: Share = 0.5
    ) -> None:
        super().__init__()
        self.alignment = alignment
        width = 2 * hidden
        self.dropout = nn.Dropout(dropout)
        self.sentence_lstm = Recurrent(task.width, hidden)
        self.aspect_lstm = Recurrent(task.width, hidden)
        self.w_h, self.w_q = (nn.Linear(width, width, bias=False) for _ in range(2))
        self.fine = TwoWayAttention(width)
        self.classifier = nn.Linear(4 * width, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        return Verdict(self._read(x)[0])

    def loss(self, x: Inputs, gold: Targets) -> Tensor:
        logits, a = self._read(x)
        labels = gold["polarity"]
        return soft_cross_entropy(logits, labels) + self.alignment * alignment_loss(x, a, labels)

    def _read(self, x: Inputs) -> tuple[Tensor, Tensor]:
        """Logits [A, C] and a [A, T]."""
        words, h_mask, q_mask = self.dropout(x.tokens), x.sentence_mask, x.aspect_rows_mask
        h = self.sentence_lstm(words, x.mask)[x.window] * x.proximity[..., None]
        q = self.aspect_lstm(x.aspect_rows(words[x.window]), q_mask)
        a = masked_softmax(dot(h, self.w_h(masked_mean(q, q_mask))), h_mask)
        aspect = attend(dot(q, self.w_q(masked_mean(h, h_mask))), q, q_mask)
        parts = [weighted_sum(h, a), aspect, self.fine(h, h_mask, q, q_mask)]
        return self.classifier(torch.cat(parts, dim=-1)), a


def alignment_loss(x: Inputs, a: Tensor, labels: Tensor) -> Tensor:
    """-mean_t sum_(j labelled otherwise) (distance(t, j) / n) ||a_t - a_j||^2"""
    other_labels = labels.sum(-1, keepdim=True) - labels
    differs = dot(x.of_fellows(labels), other_labels) * x.fellows_mask  # [A, S]
    apart = x.distance_to_fellows(x.linear_distance) / x.length
    return -(differs * apart * (x.of_fellows(a) - a[:, None]).square().sum(-1)).sum(1).mean()
