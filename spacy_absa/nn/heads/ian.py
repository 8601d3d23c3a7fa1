"""IAN."""

import torch
from torch import Tensor, nn

from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import attend, dot, masked_mean
from ..recurrent import Recurrent
from ..settings import Count, Share
from . import heads


@heads.register("ian")
class Ian(Head):
    """Ma, Li, Zhang and Wang (2017), Interactive Attention Networks for Aspect-Level Sentiment
    Classification.

    The sentence and the aspect have an LSTM each. Either side's states h are pooled by

        softmax_i(tanh(h_i W mean(other side) + b))

    and the classifier reads both summaries.
    """

    needs = ("aspect_tokens",)

    def __init__(self, task: Task, *, hidden: Count = 300, dropout: Share = 0.5) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.sentence_lstm = Recurrent(task.width, hidden, bidirectional=False)
        self.aspect_lstm = Recurrent(task.width, hidden, bidirectional=False)
        self.sentence_pool, self.aspect_pool = InteractivePool(hidden), InteractivePool(hidden)
        self.classifier = nn.Linear(2 * hidden, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        words, c_mask, t_mask = self.dropout(x.tokens), x.sentence_mask, x.aspect_rows_mask
        c = self.sentence_lstm(words, x.mask)[x.window]  # [A, T, hidden]
        t = self.aspect_lstm(x.aspect_rows(words[x.window]), t_mask)  # [A, M, hidden]
        sentence = self.sentence_pool(c, c_mask, masked_mean(t, t_mask))
        aspect = self.aspect_pool(t, t_mask, masked_mean(c, c_mask))
        return Verdict(self.classifier(torch.cat([sentence, aspect], dim=-1)))


class InteractivePool(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.w = nn.Linear(width, width, bias=False)
        self.b = nn.Parameter(torch.zeros(1))

    def forward(self, h: Tensor, mask: Tensor, other: Tensor) -> Tensor:
        return attend(torch.tanh(dot(h, self.w(other)) + self.b), h, mask)
