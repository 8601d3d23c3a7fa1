"""Attention layers that several heads share."""

import torch
from torch import Tensor, nn

from .layers import attend, masked_max, masked_mean, masked_softmax
from .settings import check_heads_divide


def split_heads(vectors: Tensor, n_heads: int) -> Tensor:
    """[N, T, D] to [N, heads, T, D / heads]."""
    return vectors.reshape(vectors.shape[0], vectors.shape[1], n_heads, -1).transpose(1, 2)


def join_heads(vectors: Tensor) -> Tensor:
    """[N, heads, T, E] to [N, T, heads * E]."""
    return vectors.transpose(1, 2).flatten(2)


class AdditiveScore(nn.Sequential):
    """u . tanh(W h + b): [..., input_width] to [..., 1]."""

    def __init__(self, input_width: int, hidden: int) -> None:
        super().__init__(nn.Linear(input_width, hidden), nn.Tanh(), nn.Linear(hidden, 1, False))


class AttentionPool(nn.Module):
    """[N, T, D] to [N, D] with the weights softmax(u . tanh(W h_i + b))."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = AdditiveScore(width, width)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return attend(self.score(vectors)[..., 0], vectors, mask)


class MultiHeadAttention(nn.Module):
    """Scaled dot-product attention (Vaswani et al., 2017), with its output projection.

    torch's own layer exports to a graph that fails at other shapes than the traced one.
    """

    def __init__(self, width: int, n_heads: int) -> None:
        super().__init__()
        check_heads_divide(width, n_heads)
        self.n_heads, self.scale = n_heads, (width // n_heads) ** -0.5
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))

    def forward(self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor) -> Tensor:
        """Queries [N, Q, D] over keys and values [N, K, D] where mask [N, K] is True."""
        q = split_heads(self.query(query), self.n_heads)
        k = split_heads(self.key(key), self.n_heads)
        v = split_heads(self.value(value), self.n_heads)
        weights = masked_softmax(q @ k.transpose(2, 3) * self.scale, mask[:, None, None])
        return self.output(join_heads(weights @ v))


class TwoWayAttention(nn.Module):
    """The fine-grained attention of Fan et al. (2018) between sentence H and aspect Q.

    S_ij = w . [H_i; Q_j; H_i * Q_j]
    m1   = sum_i softmax_i(max_j S_ij) H_i
    m2   = mean_i sum_j softmax_j(S_ij) Q_j
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.w = nn.Parameter(torch.empty(3, width).uniform_(-0.05, 0.05))

    def forward(self, h: Tensor, h_mask: Tensor, q: Tensor, q_mask: Tensor) -> Tensor:
        """[N, T, D] and [N, M, D] to [m1; m2], which is [N, 2 D]."""
        s = (h * self.w[2] + self.w[1]) @ q.transpose(1, 2) + h @ self.w[0][:, None]  # [N, T, M]
        m1 = attend(masked_max(s, q_mask[:, None]), h, h_mask)
        m2 = masked_mean(masked_softmax(s, q_mask[:, None]) @ q, h_mask)
        return torch.cat([m1, m2], dim=-1)
