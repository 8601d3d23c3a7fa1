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


def kernel_alignment(a: Tensor, b: Tensor) -> Tensor:
    """Linear CKA (Kornblith et al., 2019) of [N, D] and [N, E]: 1 if the rows lie alike."""
    a, b = a - a.mean(0), b - b.mean(0)
    return (a.T @ b).square().sum() / ((a.T @ a).norm() * (b.T @ b).norm()).clamp(min=1e-6)


def masked_max(scores: Tensor, mask: Tensor) -> Tensor:
    """The maximum over the last axis, among the positions where `mask` is True."""
    return scores.masked_fill(~mask, -1e9).amax(-1)


def attend(scores: Tensor, vectors: Tensor, mask: Tensor) -> Tensor:
    """Vectors [N, T, D] averaged by the softmax of scores [N, T], giving [N, D]."""
    return weighted_sum(vectors, masked_softmax(scores, mask))


def dot(vectors: Tensor, query: Tensor) -> Tensor:
    """[N, T, D] and [N, D] to [N, T]."""
    return torch.matmul(vectors, query[..., None])[..., 0]


def append(vectors: Tensor, extra: Tensor) -> Tensor:
    """[N, T, D] with [N, E] appended at every position: [N, T, D + E]."""
    return torch.cat([vectors, extra[:, None].expand(-1, vectors.shape[1], -1)], dim=-1)


def take(vectors: Tensor, positions: Tensor) -> Tensor:
    """The rows of [N, T, D] at positions [N, M], giving [N, M, D]."""
    return vectors.gather(1, positions[..., None].expand(-1, -1, vectors.shape[2]))
