"""DMMN-SDCM."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ...errors import AbsaError
from ..attention import AdditiveScore, AttentionPool
from ..head import Head, Targets, Task, Verdict
from ..inputs import Inputs
from ..layers import append, attend, masked_mean, soft_cross_entropy
from ..recurrent import Recurrent
from ..settings import Count, Share, Weight
from . import heads

POLARITY_VALUES = {"negative": -1.0, "neutral": 0.0, "positive": 1.0}
N_MOMENTS = 2


@heads.register("dmmn_sdcm")
class DmmnSdcm(Head):
    """Lin, Yang and Lai (2019), Deep Mask Memory Network with Semantic Dependency and Context
    Moment for Aspect Level Sentiment Classification.

    One BiLSTM gives the memory m, and another, pooled, the aspect vector t. From v = 0, hop l sees
    the words at most l steps from the aspect in the tree (see `Hop`) and the last gives v_sd.

    Other aspects j of the sentence, the target t included:

        lambda_j = max(1 - dist(j, t) / tree height, 0)
        u_j      = lambda_j [v_sd_j; v_sd_t]
        v_im     = sum_j softmax_j(w . u_j + b) u_j

    Context moments k = 1, 2 (see `context_moments`), which are targets and never inputs:

        v_k    = tanh(W_k attention_pool_k(m) + c_k)
        pred_k = sigmoid(w_k . [v_k; mean_j v_sd_j] + b_k)

    The classifier reads [v_sd; v_im; v_1; v_2]. The loss is CE + moment_weight sum_k BCE(pred_k).
    """

    def __init__(
        self,
        task: Task,
        *,
        hidden: Count = 50,
        hops: Count = 2,
        dependency_mask: bool = True,
        inter_aspect: bool = True,
        moments: bool = True,
        moment_weight: Weight = 1.5,
        scorer: Literal["linear", "additive"] = "linear",
        dropout: Share = 0.5,
    ) -> None:
        super().__init__()
        if moments and not set(task.labels) <= set(POLARITY_VALUES):
            raise AbsaError(
                f"Context moments need the labels {', '.join(POLARITY_VALUES)}, and the data has "
                f"{', '.join(task.labels)}. Rename them, or set the head's moments = false."
            )
        self.needs = ("aspect_tokens", "fellows", "tree_distance", "heights")
        self.needs_parse = dependency_mask or inter_aspect
        self.dependency_mask, self.moment_weight = dependency_mask, moment_weight
        self.label_values = [POLARITY_VALUES.get(label, 0.0) for label in task.labels]
        width = 2 * hidden
        self.dropout = nn.Dropout(dropout)
        self.sentence_lstm = Recurrent(task.width, hidden)
        self.aspect_lstm = Recurrent(task.width, hidden)
        self.aspect_pool = AttentionPool(width)
        self.hops = nn.ModuleList(Hop(width, scorer) for _ in range(hops))
        self.fellow_score = nn.Linear(2 * width, 1) if inter_aspect else None
        self.moments = nn.ModuleList(Moment(width) for _ in range(N_MOMENTS * moments))
        n_parts = 1 + 2 * inter_aspect + len(self.moments)
        self.classifier = nn.Linear(n_parts * width, len(task.labels))

    def judge(self, x: Inputs) -> Verdict:
        return Verdict(self._read(x)[0])

    def loss(self, x: Inputs, gold: Targets) -> Tensor:
        polarity, predictions = self._read(x)
        loss = soft_cross_entropy(polarity, gold["polarity"])
        if not predictions:
            return loss
        values = gold["polarity"] @ polarity.new_tensor(self.label_values)
        labelled = gold["polarity"].sum(-1) > 0
        known = x.of_fellows(labelled) & x.fellows_mask  # [A, S]
        errors = binary_cross_entropy_with_logits(
            torch.cat(predictions, dim=-1),
            context_moments(x.of_fellows(values), known),
            reduction="none",
        ).sum(-1)
        # A sentence counts once, however many aspects repeat its error.
        share = labelled / known.sum(1).clamp(min=1)
        return loss + self.moment_weight * (errors * share).sum() / share.sum().clamp(min=1)

    def _read(self, x: Inputs) -> tuple[Tensor, list[Tensor]]:
        """Polarity logits [A, C], and a logit [A, 1] for each moment."""
        words = self.dropout(x.tokens)
        states = self.sentence_lstm(words, x.mask)  # [W, T, width]
        aspect = self.aspect_lstm(x.aspect_rows(words[x.window]), x.aspect_rows_mask)
        t = self.aspect_pool(aspect, x.aspect_rows_mask)  # [A, width]
        memory, v_sd = states[x.window], torch.zeros_like(t)
        for number, hop in enumerate(self.hops, start=1):
            v_sd = hop(memory, self.visible(x, number), v_sd, t)

        parts, predictions = [v_sd], []
        fellows = x.of_fellows(v_sd)  # [A, S, width]
        if self.fellow_score is not None:
            u = closeness_in_tree(x)[..., None] * append(fellows, v_sd)
            parts.append(attend(self.fellow_score(u)[..., 0], u, x.fellows_mask))
        for moment in self.moments:
            v_k, prediction = moment(x, states, masked_mean(fellows, x.fellows_mask))
            parts.append(v_k)
            predictions.append(prediction)
        return self.classifier(torch.cat(parts, dim=-1)), predictions

    def visible(self, x: Inputs, hop: int) -> Tensor:
        """[A, T] the words that a hop, counted from 1, can attend to."""
        if not self.dependency_mask:
            return x.sentence_mask
        return x.sentence_mask & (x["tree_distance"] <= hop)


class Hop(nn.Module):
    """Attention over the visible memory, then a gated update.

    r  = sum_i softmax_i(score([m_i; v; t])) m_i
    T  = sigmoid(W_t v + b_t)
    v <- T * (W_o r + b_o) + (1 - T) * v

    In the paper's linear score v and t cancel in the softmax; the additive one keeps them.
    """

    def __init__(self, width: int, scorer: str) -> None:
        super().__init__()
        linear = scorer == "linear"
        self.score = nn.Linear(3 * width, 1) if linear else AdditiveScore(3 * width, width)
        self.gate = nn.Linear(width, width)
        self.output = nn.Linear(width, width)

    def forward(self, memory: Tensor, visible: Tensor, v: Tensor, t: Tensor) -> Tensor:
        r = attend(self.score(append(append(memory, v), t))[..., 0], memory, visible)
        gate = self.gate(v).sigmoid()
        return gate * self.output(r) + (1 - gate) * v


class Moment(nn.Module):
    """v_k [A, width] and the logit of pred_k [A, 1]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.pool = AttentionPool(width)
        self.project = nn.Linear(width, width)
        self.predict = nn.Linear(2 * width, 1)

    def forward(self, x: Inputs, states: Tensor, v_global: Tensor) -> tuple[Tensor, Tensor]:
        v_k = self.project(self.pool(states, x.mask)).tanh()[x.window]
        return v_k, self.predict(torch.cat([v_k, v_global], dim=-1))


def closeness_in_tree(x: Inputs) -> Tensor:
    """[A, S] lambda. A path can be longer than the tree is high, hence the floor."""
    height = x["heights"].float().amax(1, keepdim=True).clamp(min=1)[x.window]
    return (1 - x.distance_to_fellows(x["tree_distance"]) / height).clamp(min=0)


def context_moments(values: Tensor, known: Tensor) -> Tensor:
    """[N, 2] (mean + 1) / 2 and the population variance of polarities [N, S] from -1 to 1."""
    mean = masked_mean(values[..., None], known)
    variance = masked_mean((values - mean)[..., None].square(), known)
    return torch.cat([(mean + 1) / 2, variance], dim=-1).clamp(0, 1)
