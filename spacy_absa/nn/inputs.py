"""What a head sees: token vectors, aspect positions and the features that it declared."""

from collections.abc import Callable
from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import pad

from .layers import masked_max, masked_mean, take


class Inputs:
    """Shapes use W for windows, T for tokens, A for aspects, M for an aspect's words, S for the
    aspects of one window and D for the encoder's width.

    Everything is computed on first use. `x["name"]` is a feature from `spacy_absa.features`.
    """

    def __init__(self, lookup: Callable[[str], Tensor], *, first_piece_summarises: bool) -> None:
        self._lookup = lookup
        self._first_piece_summarises = first_piece_summarises

    def __getitem__(self, name: str) -> Tensor:
        return self._lookup(name)

    def _pool(self, view: str) -> Tensor:
        """Average each token's pieces. Padding, and a token without pieces, get zeros."""
        pieces, bounds = self[f"{view}_pieces"], self[f"{view}_bounds"]
        position = torch.arange(pieces.shape[1], device=pieces.device)
        member = ((position >= bounds[..., :1]) & (position < bounds[..., 1:])).to(pieces.dtype)
        return torch.matmul(member / member.sum(-1, keepdim=True).clamp(min=1), pieces)

    @cached_property
    def tokens(self) -> Tensor:
        """[W, T, D] from the "sentence" view."""
        return self._pool("sentence")

    @property
    def mask(self) -> Tensor:
        """[W, T] True for real tokens."""
        return self["mask"]

    @cached_property
    def window(self) -> Tensor:
        """[A] each aspect's window."""
        return self["aspects"][:, 0]

    @cached_property
    def sentence(self) -> Tensor:
        """[A, T, D] the tokens of each aspect's window."""
        return self.tokens[self.window]

    @cached_property
    def sentence_mask(self) -> Tensor:
        """[A, T]"""
        return self.mask[self.window]

    @cached_property
    def offset(self) -> Tensor:
        """[A, T] tokens from the aspect: negative before it, 0 inside, positive after."""
        position = torch.arange(self.mask.shape[1], device=self.mask.device)
        start, end = self["aspects"][:, 1:2], self["aspects"][:, 2:3]
        return (position - start).clamp(max=0) + (position - end + 1).clamp(min=0)

    @cached_property
    def linear_distance(self) -> Tensor:
        """[A, T]"""
        return self.offset.abs()

    @cached_property
    def aspect_mask(self) -> Tensor:
        """[A, T] True on the aspect's own words."""
        return self.offset == 0

    @cached_property
    def aspect_mean(self) -> Tensor:
        """[A, D]"""
        return masked_mean(self.sentence, self.aspect_mask)

    @cached_property
    def length(self) -> Tensor:
        """[A, 1] the number of tokens in each aspect's window, as a float."""
        return self.sentence_mask.float().sum(1, keepdim=True)

    @cached_property
    def proximity(self) -> Tensor:
        """[A, T] 1 - distance / (n - m) around an aspect of m words in n; 0 on it and padding."""
        context = self.sentence_mask & ~self.aspect_mask
        n_context = context.float().sum(1, keepdim=True).clamp(min=1)
        return (1 - self.linear_distance / n_context) * context

    def aspect_rows(self, vectors: Tensor) -> Tensor:
        """[A, M, E] the aspect's own rows of [A, T, E]. Needs "aspect_tokens"."""
        return take(vectors, self["aspect_tokens"].clamp(min=0))

    @cached_property
    def aspect_rows_mask(self) -> Tensor:
        """[A, M]"""
        return self["aspect_tokens"] >= 0

    def of_fellows(self, values: Tensor) -> Tensor:
        """[A, ...] to [A, S, ...]: for each aspect, those of all aspects in its window, itself
        included. Needs "fellows"."""
        return values[self["fellows"].clamp(min=0)]

    @cached_property
    def fellows_mask(self) -> Tensor:
        """[A, S]"""
        return self["fellows"] >= 0

    def distance_to_fellows(self, distance: Tensor) -> Tensor:
        """[A, S] the least of a distance [A, T] over each fellow's words."""
        return -masked_max(-distance[:, None].float(), self.of_fellows(self.aspect_mask))

    @cached_property
    def pair(self) -> Tensor:
        """[A, T, D] the window's tokens, read with the aspect as a second text ("pair" view)."""
        tokens = self._pool("pair")
        # The view leaves out windows without aspects, and one of those can be the longest.
        return pad(tokens, (0, 0, 0, self.mask.shape[1] - tokens.shape[1]))

    def summary(self, view: str) -> Tensor:
        """[W or A, D] a transformer's first piece; for other encoders the mean over the tokens."""
        if self._first_piece_summarises:
            return self[f"{view}_pieces"][:, 0]
        return masked_mean(self._pool(view), self[f"{view}_bounds"][..., 1] > 0)

    @cached_property
    def aspect_alone(self) -> Tensor:
        """[A, M, D] the aspect's words, encoded without their sentence ("aspect" view)."""
        return self._pool("aspect")

    @cached_property
    def aspect_alone_mask(self) -> Tensor:
        """[A, M]"""
        return self["aspect_bounds"][..., 1] > 0
