"""Small pieces that several heads share. All of them ignore padding and export to ONNX."""

import torch
from torch import Tensor


def masked_softmax(scores: Tensor, mask: Tensor, dim: int = -1) -> Tensor:
    """Softmax over the positions where `mask` is True; all zeros if there are none."""
    return scores.masked_fill(~mask, -1e9).softmax(dim) * mask


def masked_mean(vectors: Tensor, mask: Tensor) -> Tensor:
    """[N, T, D] and [N, T] to [N, D]; zeros for an empty row."""
    weights = mask.to(vectors.dtype)
    return weighted_sum(vectors, weights / weights.sum(1, keepdim=True).clamp(min=1))


def weighted_sum(vectors: Tensor, weights: Tensor) -> Tensor:
    """[N, T, D] and [N, T] to [N, D]."""
    return torch.matmul(weights[:, None], vectors)[:, 0]


def soft_cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """The mean over labelled rows; a target row of zeros is unlabelled."""
    return -(targets * logits.log_softmax(-1)).sum() / targets.sum().clamp(min=1)
