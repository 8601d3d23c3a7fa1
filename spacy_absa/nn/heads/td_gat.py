"""TD-GAT."""

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, leaky_relu

from ..attention import join_heads, split_heads
from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import masked_softmax, take
from ..settings import Count, Share, check_heads_divide
from . import heads


@heads.register("td_gat")
class TdGat(Head):
    """Huang and Carley (2019), Syntax-Aware Aspect Level Sentiment Classification with Graph
    Attention Networks.

    The aspect's words become one node of the undirected dependency graph. One LSTM cell, shared by
    all nodes, runs across the layers rather than along the sentence:

        H_0, C_0         = LSTM(X W_p + b_p, (0, 0))
        H_(l+1), C_(l+1) = LSTM(GAT_l(H_l), (H_l, C_l))

    Without `lstm`, H_0 = X W_p + b_p and H_(l+1) = GAT_l(H_l). The classifier reads the aspect's
    node.
    """

    needs = ("arcs", "tree_distance")
    needs_parse = True

    def __init__(
        self,
        task: Task,
        *,
        width: Count = 300,
        n_heads: Count = 6,
        layers: Count = 3,
        lstm: bool = True,
        dropout: Share = 0.7,
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(task.width, width)
        self.layers = nn.ModuleList(GraphAttention(width, n_heads) for _ in range(layers))
        # Used for one step at a time; unlike nn.LSTMCell it exports at any batch size.
        self.cell = nn.LSTM(width, width) if lstm else None
        self.classifier = nn.Linear(width, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        merge = merge_aspect(x)
        arcs = merge @ x["arcs"][x.window] @ merge.transpose(1, 2)
        neighbours = arcs + arcs.transpose(1, 2) > 0  # [A, T, T]
        words = self.project(self.dropout(x.tokens))[x.window]
        nodes = merge / merge.sum(-1, keepdim=True).clamp(min=1) @ words  # [A, T, width]
        h = c = torch.zeros_like(nodes)
        h, c = self._remember(x, nodes, h, c, layers_left=len(self.layers))
        for done, layer in enumerate(self.layers, start=1):
            h, c = self._remember(x, layer(h, neighbours), h, c, len(self.layers) - done)
        return Verdict(self.classifier(take(h, x["aspects"][:, 1:2])[:, 0]))

    def _remember(
        self, x: Inputs, new: Tensor, h: Tensor, c: Tensor, layers_left: int
    ) -> tuple[Tensor, Tensor]:
        """One LSTM step, for just the nodes that are near enough to still reach the aspect."""
        if self.cell is None:
            return new, c
        near = ((x["tree_distance"] <= layers_left) & x.sentence_mask).flatten()
        rows = near.nonzero()[:, 0]
        step, *state = (part.flatten(0, 1).index_select(0, rows)[None] for part in (new, h, c))
        _, state = self.cell(step, tuple(state))
        # The other nodes get a copy of some near node's state, which nothing reads.
        source = (near.long().cumsum(0) - 1).clamp(min=0)
        h, c = (part[0].index_select(0, source).reshape(new.shape) for part in state)
        return h, c


def merge_aspect(x: Inputs) -> Tensor:
    """[A, T, T] 1.0 where a node (row) holds a word (column). The aspect is at its first word."""
    position = torch.arange(x.mask.shape[1], device=x.mask.device)
    node = torch.where(x.aspect_mask, x["aspects"][:, 1:2], position)
    return (position[:, None] == node[:, None]).float()


class GraphAttention(nn.Module):
    """Velickovic et al. (2018). For each head k, over the neighbours j of node i:

    e_ij  = LeakyReLU(a_k . [W_k h_i; W_k h_j])
    out_i = concat_k ELU(sum_j softmax_j(e_ij) W_k h_j)
    """

    def __init__(self, width: int, n_heads: int) -> None:
        super().__init__()
        check_heads_divide(width, n_heads)
        self.n_heads = n_heads
        self.w = nn.Linear(width, width, bias=False)
        self.a = nn.Parameter(torch.empty(n_heads, width // n_heads, 2).uniform_(-0.1, 0.1))
        nn.init.xavier_uniform_(self.w.weight)

    def forward(self, h: Tensor, neighbours: Tensor) -> Tensor:
        projected = split_heads(self.w(h), self.n_heads)  # [A, heads, T, E]
        halves = projected @ self.a
        e = leaky_relu(halves[..., :1] + halves[..., 1:].transpose(2, 3), 0.2)
        return elu(join_heads(masked_softmax(e, neighbours[:, None]) @ projected))
