"""TD-LSTM."""

import torch
from torch import Tensor, nn

from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import take
from ..recurrent import Recurrent
from ..settings import Count, Share
from . import heads


@heads.register("td_lstm")
class TdLstm(Head):
    """Tang, Qin, Feng and Liu (2016), Effective LSTMs for Target-Dependent Sentiment
    Classification.

    One LSTM reads from the start through the aspect, another from the end back through the aspect.
    The classifier reads their last states: a BiLSTM's at the aspect's last and first word.
    """

    #: The width of the LSTMs' input, in word vectors.
    vectors_per_word = 1

    def __init__(self, task: Task, *, hidden: Count = 300, dropout: Share = 0.5) -> None:
        super().__init__()
        self.hidden = hidden
        self.dropout = nn.Dropout(dropout)
        self.lstm = Recurrent(self.vectors_per_word * task.width, hidden)
        self.classifier = nn.Linear(2 * hidden, len(task.labels))

    def states(self, x: Inputs) -> Tensor:
        """[A, T, 2 hidden]"""
        return self.lstm(self.dropout(x.tokens), x.mask)[x.window]

    def judge(self, x: Inputs) -> Verdict:
        states, first, end = self.states(x), x["aspects"][:, 1:2], x["aspects"][:, 2:3]
        from_left = take(states, end - 1)[:, 0, : self.hidden]
        from_right = take(states, first)[:, 0, self.hidden :]
        return Verdict(self.classifier(torch.cat([from_left, from_right], dim=-1)))
