"""The Thinc model around a network: the only code between spaCy's layers and torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..errors import AbsaError
from ..features.targets import Gold, collate, make_lessons
from ..features.windows import Reading, TokenRange, read_docs, similar_lengths
from .device import fast_arithmetic
from .inference import analyse
from .shim import NetworkShim

FROZEN_EMBEDDINGS = "frozen_embeddings"
TOKENS_PER_PASS = 4096


@dataclass
class Query:
    """Input for prediction, which returns one `Analysis` per Doc."""

    docs: Sequence[Doc]
    given: Sequence[list[TokenRange] | None]
    scope: str | None


@dataclass
class Exercise:
    """Input for `begin_update`, which returns the loss: heads compute their own, in torch.

    The network has its gradients by then. The callback passes them on to a spaCy encoder.
    """

    docs: Sequence[Doc]
    gold: Sequence[Gold]


def wrap(shim: NetworkShim, tok2vec: Model | None = None) -> Model:
    if tok2vec is None:
        return Model("absa", _forward, shims=[shim])
    return Model("absa", _forward, shims=[shim], layers=[tok2vec], refs={"tok2vec": tok2vec})


def shim_of(model: Model) -> NetworkShim:
    shim = model.shims[0] if model.shims else None
    if not isinstance(shim, NetworkShim):
        raise AbsaError('The model must be "spacy_absa.Pretrained.v1" or "spacy_absa.Network.v1".')
    return shim


def _forward(model: Model, request: Query | Exercise, is_train: bool) -> tuple[Any, Callable]:
    shim = shim_of(model)
    readings = read_docs(request.docs, shim.pieces)
    if shim.spec.needs_parse and any(r.heads is None and len(r.doc) for r in readings):
        raise AbsaError(
            f"The {shim.spec.head['name']} model needs a dependency tree, and a Doc has none. Add "
            "the component after a parser, for example to spacy.load('en_core_web_sm')."
        )
    rows, backprop_rows = _run_tok2vec(model, request.docs, is_train)
    if isinstance(request, Query):
        return analyse(shim, readings, request.given, scope=request.scope, rows=rows), _nothing
    return _begin_update(model, readings, request.gold, rows, backprop_rows)


def _run_tok2vec(
    model: Model, docs: Sequence[Doc], is_train: bool
) -> tuple[np.ndarray | None, Callable[[np.ndarray], Any]]:
    """The stacked output of the spaCy layer, if the encoder is one, and its backward pass."""
    if not model.layers or not any(map(len, docs)):
        return None, _nothing
    vectors, backprop = model.layers[0](list(docs), is_train)
    ops = model.layers[0].ops
    lengths = ops.asarray1i([len(doc) for doc in docs])

    def backprop_rows(d_rows: Any) -> None:
        backprop(ops.unflatten(ops.asarray2f(d_rows), lengths))

    return ops.to_numpy(ops.flatten(vectors)), backprop_rows


def _begin_update(
    model: Model,
    readings: Sequence[Reading],
    golds: Sequence[Gold],
    rows: np.ndarray | None,
    backprop_rows: Callable[[np.ndarray], Any],
) -> tuple[float, Callable]:
    shim = shim_of(model)
    engine, spec = shim.torch_engine, shim.spec
    import torch

    if model.attrs.get(FROZEN_EMBEDDINGS) and spec.encoder["kind"] == "transformer":
        encoder: Any = engine.network.encoder
        encoder.transformer.get_input_embeddings().requires_grad_(False)
    lessons = [
        lesson
        for reading, gold in zip(readings, golds, strict=True)
        for lesson in make_lessons(
            reading,
            gold,
            context=spec.context,
            tag_layers=spec.tag_layers,
            n_labels=len(spec.labels),
        )
        if lesson.spans or lesson.tags.any()
    ]
    leaf = None if rows is None else torch.tensor(rows, device=shim.device, requires_grad=True)
    total = 0.0
    # Each part is backpropagated at once, so that long documents do not take more memory.
    for part in similar_lengths([len(lesson.window) for lesson in lessons], TOKENS_PER_PASS):
        batch, targets = collate([lessons[index] for index in sorted(part)], shim.pieces)
        with fast_arithmetic():
            loss = engine.loss(batch.__getitem__, targets, leaf) * (len(part) / len(lessons))
            if loss.requires_grad:
                loss.backward()
        total += loss.item()

    def backprop(_: None) -> None:
        # A shared encoder waits for every listener, so it gets a gradient even if that is zero.
        if leaf is not None:
            backprop_rows(
                (torch.zeros_like(leaf) if leaf.grad is None else leaf.grad).cpu().numpy()
            )

    return total, backprop


def _nothing(_: Any) -> None:
    return None
