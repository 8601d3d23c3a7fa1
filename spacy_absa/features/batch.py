"""Windows and their aspects as padded arrays.

Shapes use W for windows, T for tokens, A for aspects and P for pieces. Each array is computed on
first use by the function registered under its name.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from .pieces import Pieces, Wrapped
from .windows import TokenRange, Window

Feature = Callable[["Batch"], np.ndarray]
FEATURES: dict[str, Feature] = {}

# What an encoder can be asked to read: each window; each aspect's window with the aspect as a
# second text; each aspect alone.
VIEWS = ("sentence", "pair", "aspect")


def feature(function: Feature) -> Feature:
    """Offer a function to heads under its own name."""
    FEATURES[function.__name__] = function
    return function


def pad(rows: Sequence[np.ndarray], fill: Any = 0) -> np.ndarray:
    """Stack arrays that differ in their first dimension."""
    if len(rows) == 1:
        return rows[0][None]
    shape = (len(rows), max(map(len, rows)), *rows[0].shape[1:])
    padded = np.full(shape, fill, dtype=rows[0].dtype)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return padded


class Batch:
    def __init__(self, windows: Sequence[Window], pieces: Pieces) -> None:
        self.windows = windows
        self.pieces = pieces
        self.aspects = np.empty((0, 3), dtype=np.int64)
        self._arrays: dict[str, np.ndarray] = {}
        self._views: dict[str, list[tuple[Wrapped, np.ndarray]]] = {}

    def set_aspects(self, spans: Sequence[Sequence[TokenRange]]) -> None:
        """Give each window its aspects, once and before any per-aspect feature is read."""
        rows = [(index, *span) for index, own in enumerate(spans) for span in own]
        self.aspects = np.array(rows, dtype=np.int64).reshape(-1, 3)

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            self._arrays[name] = FEATURES[name](self)
        return self._arrays[name]

    def view(self, name: str) -> list[tuple[Wrapped, np.ndarray]]:
        """Each encoder input of a view, with its tokens' piece ranges."""
        if name not in self._views:
            if name == "sentence":
                view = [self._wrap(w, (w.start, w.end)) for w in self.windows]
            else:
                view = []
                for index, start, end in self.aspects.tolist():
                    window = self.windows[index]
                    aspect = (window.start + start, window.start + end)
                    texts = [(window.start, window.end), aspect] if name == "pair" else [aspect]
                    view.append(self._wrap(window, *texts))
            self._views[name] = view
        return self._views[name]

    def _wrap(self, window: Window, *texts: TokenRange) -> tuple[Wrapped, np.ndarray]:
        bounds, ids = window.reading.bounds, window.reading.ids
        wrapped = self.pieces.wrap(*(ids[bounds[s, 0] : bounds[e - 1, 1]] for s, e in texts))
        start, end = texts[0]
        return wrapped, bounds[start:end] + (wrapped.offset - bounds[start, 0])


@feature
def mask(batch: Batch) -> np.ndarray:
    """[W, T] True for real tokens."""
    lengths = np.array([len(window) for window in batch.windows])
    return np.arange(lengths.max()) < lengths[:, None]


@feature
def blank(batch: Batch) -> np.ndarray:
    """[W, T] True for whitespace tokens."""
    return pad([w.reading.blank[w.start : w.end] for w in batch.windows])


@feature
def aspects(batch: Batch) -> np.ndarray:
    """[A, 3] window, first token and end token (exclusive)."""
    return batch.aspects


def _piece_ids(view: str, batch: Batch) -> np.ndarray:
    return pad([wrapped.ids for wrapped, _ in batch.view(view)])


def _piece_types(view: str, batch: Batch) -> np.ndarray:
    return pad([wrapped.types for wrapped, _ in batch.view(view)])


def _piece_mask(view: str, batch: Batch) -> np.ndarray:
    return pad([np.ones_like(wrapped.ids) for wrapped, _ in batch.view(view)])


def _piece_bounds(view: str, batch: Batch) -> np.ndarray:
    return pad([bounds for _, bounds in batch.view(view)])


for _view in VIEWS:
    FEATURES[f"{_view}_ids"] = partial(_piece_ids, _view)
    FEATURES[f"{_view}_types"] = partial(_piece_types, _view)
    FEATURES[f"{_view}_mask"] = partial(_piece_mask, _view)
    FEATURES[f"{_view}_bounds"] = partial(_piece_bounds, _view)
