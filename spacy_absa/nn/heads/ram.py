"""RAM."""

import torch
from torch import nn

from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import append, attend
from ..recurrent import Recurrent
from ..settings import Count, Share
from . import heads


@heads.register("ram")
class Ram(Head):
    """Chen, Sun, Bing and Yang (2017), Recurrent Attention Network on Memory for Aspect Sentiment
    Analysis.

    With BiLSTM states h, the mean aspect vector v, n words and a state e that starts at zero:

        m_i = [(1 - |offset_i| / n) h_i; offset_i / n]
        e  <- GRU(sum_i softmax_i(w_l . [m_i; e; v] + b_l) m_i, e)     for each hop l
    """

    def __init__(
        self, task: Task, *, hidden: Count = 300, hops: Count = 3, dropout: Share = 0.5
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.lstm = Recurrent(task.width, hidden)
        memory_width = self.lstm.width + 1
        self.scores = nn.ModuleList(
            nn.Linear(memory_width + hidden + task.width, 1) for _ in range(hops)
        )
        # Used for one step at a time; unlike nn.GRUCell it exports at any batch size.
        self.cell = nn.GRU(memory_width, hidden)
        self.classifier = nn.Linear(hidden, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        h = self.lstm(self.dropout(x.tokens), x.mask)[x.window]
        offset = (x.offset / x.length)[..., None]
        memory = torch.cat([(1 - offset.abs()) * h, offset], dim=-1)  # [A, T, 2 hidden + 1]
        e = torch.zeros_like(h[:, 0, : self.cell.hidden_size])  # [A, hidden]
        for score in self.scores:
            g = score(append(memory, torch.cat([e, x.aspect_mean], dim=-1)))[..., 0]
            e = self.cell(attend(g, memory, x.sentence_mask)[None], e[None])[0][0]
        return Verdict(self.classifier(e))
