"""IAF-LG."""

from math import pi, sqrt
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity

from ..attention import MultiHeadAttention
from ..head import Head, Task, Verdict
from ..inputs import Inputs
from ..layers import append, masked_max, masked_mean, masked_softmax
from ..lookup import Lookup
from ..recurrent import Recurrent
from ..settings import Count, Share, Words
from . import heads
from .dmmn_sdcm import closeness_in_tree

NEGATION_CUES = (
    *("no", "not", "n't", "n’t", "nt", "never", "none", "nothing", "nobody", "nowhere"),
    *("neither", "nor", "without", "hardly", "barely", "scarcely"),
)
MAX_NEGATION_DISTANCE = 30
NO_NEGATION = MAX_NEGATION_DISTANCE + 1
POSITION_WIDTH = 50

AspectDistance = Literal["linear", "tree", "cosine"]


@heads.register("iaf_lg")
class IafLg(Head):
    """Nazir, Rao, Wu and Sun (2022), IAF-LG: An Interactive Attention Fusion Network With Local
    and Global Perspective for Aspect-Based Sentiment Analysis.

    Local layer, from token vectors X and each word's distance p to the nearest negation:

        X_sem = Linear(SelfAttention(X))
        X_neg = Linear([X; Embed(p)])
        X_cox = FeedForward(SelfAttention(X_neg) without the target's keys, its rows put back)
        X_fsd = softmax(ReLU(X_sem W1) D ReLU(X_cox W2)^T) X_cox
        X_L   = [X_sem; X_cox; X_fsd]

    Global layer, with X_ias from `InterAspect` and X_rev from `ReviewSentiment`:

        X_G  = Attention(query X_fsd, key X_ias, value X_rev)
        X_LG = softmax((X_L W_L) tanh(X_G W_G)^T) X_G + X_L W_R

    The classifier reads the target's mean row of X_LG. Ours: all shapes, both softmaxes and their
    scale 1 / sqrt(d), and the residual W_R. X_sem stands in for an X_ias or X_rev that is switched
    off, and X_cox for X_fsd; without the global layer only the residual is left.
    """

    def __init__(
        self,
        task: Task,
        *,
        n_heads: Count = 4,
        negation: bool = True,
        negation_cues: Words = NEGATION_CUES,
        fusion: bool = True,
        inter_aspect: bool = True,
        aspect_distance: AspectDistance = "linear",
        review_sentiment: bool = True,
        global_layer: bool = True,
        residual: bool = True,
        dropout: Share = 0.1,
    ) -> None:
        super().__init__()
        d, local_width = task.width, (2 + fusion) * task.width
        self.needs_parse = global_layer and inter_aspect and aspect_distance == "tree"
        self.needs = ("fellows", "lower_words", "relations")
        self.needs += ("tree_distance", "heights") if self.needs_parse else ()
        self.dropout = nn.Dropout(dropout)
        self.semantics = MultiHeadAttention(d, n_heads)
        self.negation = NegationPosition(negation_cues) if negation else None
        self.with_negation = nn.Linear(d + POSITION_WIDTH * negation, d)
        self.context = MultiHeadAttention(d, n_heads)
        self.feed_forward = nn.Sequential(nn.Linear(d, d), nn.ReLU(), nn.Linear(d, d))
        self.fusion = SymmetricFusion(d) if fusion else None
        self.global_layer = None
        if global_layer:
            others = InterAspect(d, n_heads, aspect_distance) if inter_aspect else None
            review = ReviewSentiment(d) if review_sentiment else None
            self.global_layer = GlobalLayer(d, local_width, n_heads, others, review)
        self.residual = nn.Linear(local_width, d) if residual or not global_layer else None
        self.classifier = nn.Linear(d, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        tokens = self.dropout(x.tokens)  # [W, T, D]
        x_sem = self.semantics(tokens, tokens, tokens, x.mask)[x.window]  # [A, T, D], as below
        marked = tokens if self.negation is None else torch.cat([tokens, self.negation(x)], dim=-1)
        x_neg = self.with_negation(marked)[x.window]
        around = self.context(x_neg, x_neg, x_neg, x.sentence_mask & ~x.aspect_mask)
        x_cox = self.feed_forward(torch.where(x.aspect_mask[..., None], x_neg, around))
        local = [x_sem, x_cox]
        if self.fusion is not None:
            local.append(self.fusion(x_sem, x_cox, x.sentence_mask))
        x_l = torch.cat(local, dim=-1)

        target = torch.zeros_like(x_sem[:, 0])  # [A, D]
        if self.global_layer is not None:
            target = masked_mean(self.global_layer(x, x_l, x_sem, local[-1]), x.aspect_mask)
        if self.residual is not None:
            target = target + self.residual(masked_mean(x_l, x.aspect_mask))
        return Verdict(self.classifier(self.dropout(target)))


class NegationPosition(nn.Module):
    """Embed(p). A negation is a word with the `neg` relation, or one of the cues."""

    def __init__(self, cues: Words) -> None:
        super().__init__()
        self.cues, self.relation = Lookup(cue.lower() for cue in cues), Lookup(["neg"])
        self.embed = nn.Embedding(NO_NEGATION + 1, POSITION_WIDTH)
        nn.init.normal_(self.embed.weight, std=0.1)

    def forward(self, x: Inputs) -> Tensor:
        return self.embed(self.distance(x))

    def distance(self, x: Inputs) -> Tensor:
        """[W, T] p."""
        negates = self.cues(x["lower_words"]) + self.relation(x["relations"]) > 0
        position = torch.arange(x.mask.shape[1], device=negates.device).float()
        apart = (position[:, None] - position).abs().clamp(max=MAX_NEGATION_DISTANCE)
        return (-masked_max(-apart[None], negates[:, None])).clamp(max=NO_NEGATION).long()


class SymmetricFusion(nn.Module):
    """X_fsd [A, T, D]."""

    def __init__(self, d: int) -> None:
        super().__init__()
        self.w1, self.w2 = nn.Linear(d, d, bias=False), nn.Linear(d, d, bias=False)
        self.diagonal = nn.Parameter(torch.ones(d))
        self.scale = d**-0.5

    def forward(self, x_sem: Tensor, x_cox: Tensor, mask: Tensor) -> Tensor:
        f = (self.w1(x_sem).relu() * self.diagonal) @ self.w2(x_cox).relu().transpose(1, 2)
        return masked_softmax(f * self.scale, mask[:, None]) @ x_cox


class InterAspect(nn.Module):
    """X_ias [A, T, D]: each row of X_sem attends over the sentence's aspects.

    u_j = (1 - dist(j, t) / its upper bound) [a_j; a_t], with a_j the mean of X_sem over aspect j
    """

    def __init__(self, d: int, n_heads: int, distance: AspectDistance) -> None:
        super().__init__()
        self.distance = distance
        self.project = nn.Linear(2 * d, d)
        self.attention = MultiHeadAttention(d, n_heads)

    def forward(self, x: Inputs, x_sem: Tensor) -> Tensor:
        a = masked_mean(x_sem, x.aspect_mask)
        u = self.project(self.weights(x, a)[..., None] * append(x.of_fellows(a), a))  # [A, S, D]
        return self.attention(x_sem, u, u, x.fellows_mask)

    def weights(self, x: Inputs, a: Tensor) -> Tensor:
        """[A, S] from 0 to 1, and 1 for the target."""
        if self.distance == "tree":
            return closeness_in_tree(x)
        if self.distance == "cosine":
            return (1 + cosine_similarity(x.of_fellows(a), a[:, None], dim=-1)) / 2
        return 1 - x.distance_to_fellows(x.linear_distance) / x.length


class ReviewSentiment(nn.Module):
    """X_rev [W, T, D], from BiLSTM states h with mean mu.

    z_i     = (h_i - mu) exp(-(h_i - mu)^2 / 2) / sqrt(2 pi)
    X_rev_i = softmax_i(w . z_i + b) z_i

    The factor (h_i - mu) is ours: the Gaussian alone would lose the side of the mean.
    """

    def __init__(self, d: int) -> None:
        super().__init__()
        self.lstm = Recurrent(d, d // 2)
        self.score = nn.Linear(self.lstm.width, 1)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        z = signed_gaussian(self.lstm(tokens, mask), mask)
        return masked_softmax(self.score(z), mask[..., None], dim=1) * z


def signed_gaussian(h: Tensor, mask: Tensor) -> Tensor:
    centred = h - masked_mean(h, mask)[:, None]
    return centred * torch.exp(-centred.square() / 2) / sqrt(2 * pi)


class GlobalLayer(nn.Module):
    """X_LG [A, T, D] without the residual."""

    def __init__(
        self,
        d: int,
        local_width: int,
        n_heads: int,
        inter_aspect: InterAspect | None,
        review: ReviewSentiment | None,
    ) -> None:
        super().__init__()
        self.inter_aspect, self.review = inter_aspect, review
        self.attention = MultiHeadAttention(d, n_heads)
        self.w_l, self.w_g = nn.Linear(local_width, d, bias=False), nn.Linear(d, d, bias=False)
        self.scale = d**-0.5

    def forward(self, x: Inputs, x_l: Tensor, x_sem: Tensor, x_fsd: Tensor) -> Tensor:
        x_ias = x_sem if self.inter_aspect is None else self.inter_aspect(x, x_sem)
        x_rev = x_sem if self.review is None else self.review(x.tokens, x.mask)[x.window]
        x_g = self.attention(x_fsd, x_ias, x_rev, x.sentence_mask)
        b = self.w_l(x_l) @ self.w_g(x_g).tanh().transpose(1, 2)  # [A, T, T]
        return masked_softmax(b * self.scale, x.sentence_mask[:, None]) @ x_g
