"""What a head sees: token vectors, aspect positions and the features that it declared."""

from collections.abc import Callable
from functools import cached_property

import torch
from torch import Tensor

from .layers import masked_mean


class Inputs:
    """Shapes use W for windows, T for tokens, A for aspects and D for the encoder's width.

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
    def siblings(self) -> Tensor:
        """[A, A] True for aspects of the same window, the aspect itself included."""
        return self.window[:, None] == self.window[None, :]

    @cached_property
    def pair(self) -> Tensor:
        """[A, T', D] the window's tokens, read with the aspect as a second text ("pair" view).

        T' is the longest window that has an aspect, so it can be less than T.
        """
        return self._pool("pair")

    @cached_property
    def pair_summary(self) -> Tensor:
        """[A, D] a transformer's first piece; for other encoders the mean over the tokens."""
        if self._first_piece_summarises:
            return self["pair_pieces"][:, 0]
        return masked_mean(self.pair, self["pair_bounds"][..., 1] > 0)

    @cached_property
    def aspect_alone(self) -> Tensor:
        """[A, M, D] the aspect's words, encoded without their sentence ("aspect" view)."""
        return self._pool("aspect")

    @cached_property
    def aspect_alone_mask(self) -> Tensor:
        """[A, M]"""
        return self["aspect_bounds"][..., 1] > 0
