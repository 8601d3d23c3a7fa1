"""A linear-chain conditional random field."""

import torch
from torch import Tensor, nn

# Finite, so that a gradient through a forbidden tag is zero and not NaN.
FORBIDDEN = -1e4


class Crf(nn.Module):
    """score(y) = first[y_1] + sum_i emission_i[y_i] + sum_i transition[y_(i-1), y_i]

    Emissions are [N, T, C] and masks [N, T].
    """

    def __init__(self, n_tags: int) -> None:
        super().__init__()
        self.first = nn.Parameter(torch.zeros(n_tags))
        self.transition = nn.Parameter(torch.zeros(n_tags, n_tags))

    def log_partition(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """[N] the log of the summed exp(score) of all paths, by the forward algorithm."""
        first, *later = emissions.unbind(1)
        alpha = self.first + first
        for emission, is_real in zip(later, mask[:, 1:, None].unbind(1), strict=True):
            extended = (alpha[:, :, None] + self.transition).logsumexp(1) + emission
            alpha = torch.where(is_real, extended, alpha)
        return alpha.logsumexp(1)

    def negative_log_likelihood(self, emissions: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
        """[N] of the paths that stay where `gold` [N, T, C] is True: one, if all is labelled."""
        both = torch.cat([emissions, emissions.masked_fill(~gold, FORBIDDEN)])
        every_path, gold_paths = self.log_partition(both, mask.repeat(2, 1)).chunk(2)
        return every_path - gold_paths

    def viterbi(self, emissions: Tensor, mask: Tensor, may_follow: Tensor) -> Tensor:
        """[N, T] the best path. `may_follow` [C, C] allows a tag (column) after another (row);
        a path begins as if after tag 0."""
        transition = self.transition.masked_fill(~may_follow, -torch.inf)
        best = self.first.masked_fill(~may_follow[0], -torch.inf) + emissions[:, 0]
        same = torch.arange(len(self.first), device=mask.device)
        pointers = []
        for i in range(1, mask.shape[1]):
            score, previous = (best[:, :, None] + transition).max(1)
            best = torch.where(mask[:, i, None], score + emissions[:, i], best)
            pointers.append(torch.where(mask[:, i, None], previous, same))
        path = [best.argmax(1, keepdim=True)]
        for previous in reversed(pointers):
            path.append(previous.gather(1, path[-1]))
        return torch.cat(path[::-1], dim=1)
