"""BERT-SPC."""

from torch import nn

from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..settings import Share
from . import heads


@heads.register("bert_spc")
class BertSpc(Head):
    """Song, Wang, Jiang, Liu and Rao (2019), Attentional Encoder Network for Targeted Sentiment
    Classification.

    Classifies tanh(W c + b), where c [A, D] is the first piece of "[CLS] sentence [SEP] aspect
    [SEP]". Only a transformer reads the second text, so on other encoders the aspect is ignored.
    """

    views = ("pair",)

    def __init__(self, task: Task, *, dropout: Share = 0.1) -> None:
        super().__init__()
        self.pooler = nn.Sequential(nn.Linear(task.width, task.width), nn.Tanh())
        self.dropout = nn.Dropout(dropout)
        self.classifier = nn.Linear(task.width, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        return Verdict(self.classifier(self.dropout(self.pooler(x.summary("pair")))))
