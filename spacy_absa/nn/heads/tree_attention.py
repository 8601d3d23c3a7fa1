"""The default head."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from ...features.syntax import MAX_TREE_DISTANCE
from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import masked_softmax
from . import heads

N_DISTANCES = MAX_TREE_DISTANCE + 1
MAX_OFFSET = 12
# How far each attention head can see. The last two see the whole window.
RADII = (3, 6, MAX_TREE_DISTANCE, MAX_TREE_DISTANCE)


@heads.register("tree_attention")
class TreeAttention(Head):
    """Tags aspects, then lets each one attend over the same token vectors.

    For aspect a, token i and attention head h, with d the distance in the dependency tree:

        score = q_h(a) . k_h(i) / sqrt(width) + bias_h[d(a, i)] + bias_h[signed offset]

    over the tokens with d <= RADII[h]. Without a parse, d is the distance in tokens, with
    parameters of its own; `tree_dropout` is the share of training aspects that practise this.
    """

    # Most tokens are an easy "outside", which would leave the span losses too small.
    tag_weight = 4.0

    def __init__(
        self,
        task: Task,
        *,
        width: int = 128,
        dropout: float = 0.1,
        distance: Literal["tree", "linear"] = "tree",
        tree_dropout: float = 0.25,
    ) -> None:
        super().__init__()
        self.tag_layers = task.scopes
        self.links_opinions = task.opinions
        self.needs = ("tree_distance", "parsed") if distance == "tree" else ()
        self.tree_dropout = tree_dropout
        self.dropout = nn.Dropout(dropout)
        self.taggers = nn.ModuleDict({scope: nn.Linear(task.width, 3) for scope in task.scopes})
        self.query = nn.Linear(task.width, width)
        self.key = nn.Linear(task.width, width)
        self.value = nn.Linear(task.width, width)
        self.distance_bias = nn.Embedding(2 * N_DISTANCES, len(RADII))
        self.offset_bias = nn.Embedding(2 * MAX_OFFSET + 1, len(RADII))
        self.mix = nn.Linear(task.width + width, width)
        self.classifier = nn.Linear(width, len(task.labels))
        with torch.no_grad():
            self.distance_bias.weight.copy_(-0.2 * torch.arange(N_DISTANCES).repeat(2)[:, None])
            self.offset_bias.weight.zero_()
        if task.opinions:
            self.opinion_linker = OpinionLinker(task.width, width)

    def tag(self, x: Inputs) -> Tensor:
        tokens = self.dropout(x.tokens)
        return torch.stack([tagger(tokens) for tagger in self.taggers.values()], dim=2)

    def judge(self, x: Inputs) -> Verdict:
        distance, distance_row = self._distance(x)
        offset_row = x.offset.clamp(-MAX_OFFSET, MAX_OFFSET) + MAX_OFFSET
        tokens, aspect = self.dropout(x.tokens), self.dropout(x.aspect_mean)
        key, value = self.key(tokens)[x.window], self.value(tokens)[x.window]  # [A, T, width]

        head_width = self.key.out_features // len(RADII)
        affinity = self.query(aspect)[:, None] * key
        scores = _by_head(affinity, head_width).sum(-1) / head_width**0.5  # [A, T, heads]
        scores = scores + self.distance_bias(distance_row) + self.offset_bias(offset_row)
        radii = torch.tensor(RADII, device=distance.device)
        visible = x.sentence_mask[..., None] & (distance[..., None] <= radii)
        attention = masked_softmax(scores, visible, dim=1)
        context = (attention[..., None] * _by_head(value, head_width)).sum(1).flatten(1)

        summary = gelu(self.mix(torch.cat([aspect, context], dim=-1)))
        polarity = self.classifier(self.dropout(summary))
        if not self.links_opinions:
            return Verdict(polarity)
        linker = self.opinion_linker
        return Verdict(polarity, linker(tokens, x.window, affinity, distance_row, offset_row))

    def _distance(self, x: Inputs) -> tuple[Tensor, Tensor]:
        """[A, T] the distance, and its row in a table with tree distances first."""
        linear = x.linear_distance.clamp(max=MAX_TREE_DISTANCE)
        if not self.needs:
            return linear, linear + N_DISTANCES
        has_tree = x["parsed"][x.window][:, None]
        if self.training:
            has_tree = has_tree & (torch.rand_like(has_tree.float()) >= self.tree_dropout)
        distance = torch.where(has_tree, x["tree_distance"], linear)
        return distance, torch.where(has_tree, distance, distance + N_DISTANCES)


class OpinionLinker(nn.Module):
    """BIO tags for one aspect's opinion words, from each token and its relation to the aspect."""

    def __init__(self, token_width: int, width: int) -> None:
        super().__init__()
        self.token = nn.Linear(token_width, width // 2)
        self.affinity = nn.Linear(width, width // 2)
        self.distance = nn.Embedding(2 * N_DISTANCES, width // 2)
        self.offset = nn.Embedding(2 * MAX_OFFSET + 1, width // 2)
        self.output = nn.Linear(width // 2, 3)
        nn.init.normal_(self.distance.weight, std=0.2)
        nn.init.normal_(self.offset.weight, std=0.2)

    def forward(
        self, tokens: Tensor, window: Tensor, affinity: Tensor, distance: Tensor, offset: Tensor
    ) -> Tensor:
        relation = self.affinity(affinity) + self.distance(distance) + self.offset(offset)
        return self.output((self.token(tokens)[window] + relation).relu())


def _by_head(vectors: Tensor, head_width: int) -> Tensor:
    return vectors.reshape(vectors.shape[0], vectors.shape[1], len(RADII), head_width)
