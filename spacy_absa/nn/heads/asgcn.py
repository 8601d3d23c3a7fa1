"""ASGCN."""

from typing import Literal

import torch
from torch import Tensor, nn

from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import attend, dot, weighted_sum
from ..recurrent import Recurrent
from ..settings import Count, CountOrZero, Share
from . import heads


@heads.register("asgcn")
class Asgcn(Head):
    """Zhang, Li and Song (2019), Aspect-based Sentiment Classification with Aspect-specific Graph
    Convolutional Networks.

    A BiLSTM gives H. From h = H, with q the position weights (`Inputs.proximity`), each layer is

        h_i <- ReLU(sum_j A_ij W (q_j h_j) / (sum_j A_ij + 1) + b)

    A has self-loops, and arcs in both directions (`graph` "dg") or from head to child ("dt");
    "cnn" is ASCNN, with convolutions of width 3 instead. The aspect's rows then retrieve from H:

        r = sum_t softmax_t(sum_(i in aspect) H_t . h_i) H_t
    """

    def __init__(
        self,
        task: Task,
        *,
        hidden: Count = 300,
        graph: Literal["dg", "dt", "cnn"] = "dg",
        layers: CountOrZero = 2,
        position_weights: bool = True,
        aspect_mask: bool = True,
        dropout: Share = 0.3,
    ) -> None:
        super().__init__()
        self.needs = ("arcs",)
        self.needs_parse = graph != "cnn" and layers > 0
        self.graph, self.position_weights, self.aspect_mask = graph, position_weights, aspect_mask
        self.dropout = nn.Dropout(dropout)
        self.lstm = Recurrent(task.width, hidden)
        layer = Convolution if graph == "cnn" else GraphConvolution
        self.layers = nn.ModuleList(layer(self.lstm.width) for _ in range(layers))
        self.classifier = nn.Linear(self.lstm.width, len(task.labels))
        for parameter in self.parameters():
            if parameter.ndim > 1:
                nn.init.xavier_uniform_(parameter)

    def judge(self, x: Inputs) -> Verdict:
        states = self.lstm(self.dropout(x.tokens), x.mask)[x.window]  # [A, T, 2 hidden]
        q = x.proximity if self.position_weights else x.sentence_mask
        h, adjacency = states, self.adjacency(x)[x.window]
        for layer in self.layers:
            h = layer(q[..., None] * h, adjacency).relu()
        query = weighted_sum(h, (x.aspect_mask if self.aspect_mask else x.sentence_mask).float())
        return Verdict(self.classifier(attend(dot(states, query), states, x.sentence_mask)))

    def adjacency(self, x: Inputs) -> Tensor:
        """[W, T, T]"""
        arcs = x["arcs"]
        return torch.maximum(arcs, arcs.transpose(1, 2)) if self.graph == "dg" else arcs


class GraphConvolution(nn.Linear):
    def __init__(self, width: int) -> None:
        super().__init__(width, width)

    def forward(self, h: Tensor, adjacency: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(adjacency @ h / (adjacency.sum(-1, keepdim=True) + 1))


class Convolution(nn.Conv1d):
    def __init__(self, width: int) -> None:
        super().__init__(width, width, kernel_size=3, padding=1)

    def forward(self, h: Tensor, adjacency: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(h.transpose(1, 2)).transpose(1, 2)
