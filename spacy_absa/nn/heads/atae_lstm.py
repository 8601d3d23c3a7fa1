"""ATAE-LSTM."""

from torch import nn

from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import append, attend, take
from ..recurrent import Recurrent
from ..settings import Count, Share
from . import heads


@heads.register("atae_lstm")
class AtaeLstm(Head):
    """Wang, Huang, Zhu and Zhao (2016), Attention-based LSTM for Aspect-level Sentiment
    Classification.

    An LSTM reads each word with the mean aspect vector v appended, giving h. Then

        r  = sum_i softmax_i(w . tanh([W_h h_i; W_v v])) h_i
        h* = tanh(W_p r + W_x h_n)
    """

    def __init__(self, task: Task, *, hidden: Count = 300, dropout: Share = 0.5) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.lstm = Recurrent(2 * task.width, hidden, bidirectional=False)
        self.w_h, self.w_p, self.w_x = (nn.Linear(hidden, hidden, bias=False) for _ in range(3))
        self.w_v = nn.Linear(task.width, task.width, bias=False)
        self.w = nn.Linear(hidden + task.width, 1, bias=False)
        self.classifier = nn.Linear(hidden, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        v = x.aspect_mean
        h = self.lstm(self.dropout(append(x.sentence, v)), x.sentence_mask)  # [A, T, hidden]
        scores = self.w(append(self.w_h(h), self.w_v(v)).tanh())[..., 0]
        r = attend(scores, h, x.sentence_mask)
        h_n = take(h, x.length.long() - 1)[:, 0]
        return Verdict(self.classifier((self.w_p(r) + self.w_x(h_n)).tanh()))
