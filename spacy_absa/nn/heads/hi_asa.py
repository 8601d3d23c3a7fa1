"""HI-ASA."""

from typing import Annotated

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool1d, binary_cross_entropy_with_logits, pad

from ...features.decoding import BEGIN, INSIDE
from ..head import Head, Targets, Task, Verdict
from ..inputs import Inputs
from ..layers import dot, masked_mean, masked_softmax, soft_cross_entropy, weighted_sum
from ..recurrent import Recurrent
from ..settings import Bounds, Count, Share, Weight
from . import heads


@heads.register("hi_asa")
class HiAsa(Head):
    """Chen, Du, Zhang, Zhuang and He (2022), A Hierarchical Interactive Network for Joint
    Span-based Aspect-Sentiment Analysis.

    Two BiGRUs give A0 for extraction and S0 for sentiment. The shallow interaction mixes them:

        A = (1 - alpha) A0 + alpha S0
        S = (1 - alpha) S0 + alpha A0

    Linear layers on A give start and end logits g_s and g_e, with J_ae their mean BCE. Sentiment
    is W2 tanh(W1 S^T att), with att from `attention_over_attention`. The deep interaction draws
    the two tasks' distributions over the words together:

        E    = softmax((avg3(g_s) + avg3(g_e)) / 2)
        loss = extraction_weight J_ae + J_sc + beta JS(E, att)

    The paper's extraction_weight is 1. Most tokens are no boundary, which makes J_ae small and
    slow to fall, so a short training gains from more.
    """

    needs = ("aspect_tokens",)
    decoder = "boundaries"

    def __init__(
        self,
        task: Task,
        *,
        hidden: Count = 384,
        alpha: Annotated[float, Bounds(0, 0.5)] = 0.1,
        beta: Weight = 0.1,
        extraction_weight: Weight = 1.0,
        dropout: Share = 0.1,
    ) -> None:
        super().__init__()
        self.tag_layers = task.scopes
        self.alpha, self.beta, self.extraction_weight = alpha, beta, extraction_weight
        width = 2 * hidden
        self.dropout = nn.Dropout(dropout)
        self.extraction_gru = Recurrent(task.width, hidden, cell="gru")
        self.sentiment_gru = Recurrent(task.width, hidden, cell="gru")
        self.boundaries = nn.ModuleDict({scope: nn.Linear(width, 2) for scope in task.scopes})
        self.dense = nn.Linear(width, width)
        self.classifier = nn.Linear(width, len(task.labels))

    def tag(self, x: Inputs) -> Tensor:
        return self._boundary_logits(self.cross_stitch(x)[0]).sigmoid()

    def judge(self, x: Inputs) -> Verdict:
        return Verdict(self._sentiment(x, self.cross_stitch(x)[1])[0])

    def loss(self, x: Inputs, gold: Targets) -> Tensor:
        a, s = self.cross_stitch(x)
        loss = a.new_zeros(())
        labelled = gold["tags"].sum(-1)  # [W, T, K]
        if self.tag_layers:
            g = self._boundary_logits(a)
            targets = boundary_targets(gold["tags"])
            errors = binary_cross_entropy_with_logits(g, targets, reduction="none").mean(-1)
            j_ae = (errors * labelled).sum() / labelled.sum().clamp(min=1)
            loss = loss + self.extraction_weight * j_ae
        if len(gold["polarity"]):
            polarity, att = self._sentiment(x, s)
            loss = loss + soft_cross_entropy(polarity, gold["polarity"])
            if self.tag_layers and self.beta:
                # Each window is compared through the tag layer that it was labelled in.
                e = boundary_distribution((g.mean(-1) * labelled).sum(-1), x.mask)[x.window]
                is_tagged = labelled[:, 0].sum(-1)[x.window]
                loss = loss + self.beta * (jensen_shannon(e, att) * is_tagged).mean()
        return loss

    def cross_stitch(self, x: Inputs) -> tuple[Tensor, Tensor]:
        """A and S, each [W, T, 2 hidden]."""
        tokens = self.dropout(x.tokens)
        a0, s0 = self.extraction_gru(tokens, x.mask), self.sentiment_gru(tokens, x.mask)
        keep = 1 - self.alpha
        return keep * a0 + self.alpha * s0, keep * s0 + self.alpha * a0

    def _boundary_logits(self, a: Tensor) -> Tensor:
        """[W, T, K, 2] g_s and g_e."""
        return torch.stack([layer(a) for layer in self.boundaries.values()], dim=2)

    def _sentiment(self, x: Inputs, s: Tensor) -> tuple[Tensor, Tensor]:
        """Logits [A, C] and att [A, T]."""
        s = s[x.window]
        att = attention_over_attention(s, x.sentence_mask, x.aspect_rows(s), x.aspect_rows_mask)
        return self.classifier(self.dropout(self.dense(weighted_sum(s, att)).tanh())), att


def attention_over_attention(s: Tensor, s_mask: Tensor, q: Tensor, q_mask: Tensor) -> Tensor:
    """[A, T] from sentence [A, T, E] and span [A, M, E], with I = S Q^T:

    att = softmax_over_sentence(I) mean_over_sentence(softmax_over_span(I))
    """
    interaction = s @ q.transpose(1, 2)
    over_sentence = masked_softmax(interaction, s_mask[..., None], dim=1)
    return dot(over_sentence, masked_mean(masked_softmax(interaction, q_mask[:, None]), s_mask))


def boundary_targets(tags: Tensor) -> Tensor:
    """BIO tags [W, T, K, 3] to [W, T, K, 2]: whether a token starts, and ends, a span."""
    continued = pad(tags[:, 1:, :, INSIDE], (0, 0, 0, 1))
    ends = (tags[..., BEGIN] + tags[..., INSIDE]) * (1 - continued)
    return torch.stack([tags[..., BEGIN], ends], dim=-1).clamp(0, 1)


def boundary_distribution(logits: Tensor, mask: Tensor) -> Tensor:
    """[W, T] E from the mean of g_s and g_e, smoothed over three words with zeros outside."""
    padded = pad(logits * mask, (1, 1))
    return masked_softmax(avg_pool1d(padded[:, None], 3, stride=1)[:, 0], mask)


def jensen_shannon(p: Tensor, q: Tensor) -> Tensor:
    """KL(p || M) / 2 + KL(q || M) / 2 over the last axis, with M = (p + q) / 2."""
    log_p, log_q, log_m = (d.clamp(min=1e-12).log() for d in (p, q, (p + q) / 2))
    return (p * (log_p - log_m) + q * (log_q - log_m)).sum(-1) / 2
