"""Exporting the network to ONNX: the encoder fused and in int8, the head in float32."""

import io
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab
from torch import Tensor, nn

from ..errors import AbsaError
from ..features.batch import Batch
from ..features.pieces import Pieces
from ..features.windows import MAX_WINDOW, cut, read_docs
from ..nn.encoders import Encoder, Tok2VecEncoder, TransformerEncoder
from ..nn.inputs import Inputs
from ..nn.network import Network
from .archive import ENCODER_GRAPH, JUDGE_GRAPH, TAG_GRAPH
from .onnx_engine import Graph

# Smaller lookup tables, such as positions, stay in float32: rounding them saves next to nothing.
MIN_QUANTISED_ROWS = 5000


def export_graphs(network: Network, pieces: Pieces) -> dict[str, bytes]:
    """Float32 graphs, each checked against torch on other shapes than it was traced with."""
    network = deepcopy(network).cpu().eval()
    traced, unseen = (_sample(network, pieces, lengths) for lengths in ((7, 5), (4, 11, 9)))
    graphs = {}
    with torch.no_grad(), _quiet():
        if not isinstance(network.encoder, Tok2VecEncoder):
            graphs[ENCODER_GRAPH] = _export_encoder(network, traced, unseen)
        head = network.head
        names = ["mask", "aspects", *head.needs]
        names += [f"{view}_{part}" for view in head.views for part in ("pieces", "bounds")]
        for graph, wanted in ((TAG_GRAPH, bool(head.tag_layers)), (JUDGE_GRAPH, head.judges)):
            if wanted:
                stage = _HeadStage(network, names, judging=graph == JUDGE_GRAPH)
                graphs[graph] = _trace(stage, {name: traced[name] for name in names})
                _verify(graphs[graph], stage, {name: unseen[name] for name in names})
    return graphs


def quantise(graph: bytes) -> bytes:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    model = onnx.load_from_string(graph)
    large = {t.name for t in model.graph.initializer if t.dims and t.dims[0] >= MIN_QUANTISED_ROWS}
    lookups = [node for node in model.graph.node if node.op_type == "Gather"]
    with TemporaryDirectory() as folder, _quiet():
        path = Path(folder, ENCODER_GRAPH)
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul", "Attention", "Gather"],
            nodes_to_exclude=[node.name for node in lookups if node.input[0] not in large],
            per_channel=True,
            # Full 8-bit weights overflow on x86 processors without VNNI.
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        return path.read_bytes()


class _HeadStage(nn.Module):
    """One method of the head with positional tensors in and out, as tracing needs."""

    def __init__(self, network: Network, names: Sequence[str], *, judging: bool) -> None:
        super().__init__()
        self.head, self._names, self._judging = network.head, names, judging
        self._summarises = network.encoder.first_piece_summarises

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        named = dict(zip(self._names, tensors, strict=True))
        x = Inputs(named.__getitem__, first_piece_summarises=self._summarises)
        outputs = self.head.judge(x) if self._judging else (self.head.tag(x),)
        return tuple(output for output in outputs if output is not None)


def _export_encoder(network: Network, traced: Inputs, unseen: Inputs) -> bytes:
    encoder: Encoder = network.encoder
    view = network.head.views[0]
    parts = ("ids", "types", "mask")
    if isinstance(encoder, TransformerEncoder):
        # ONNX Runtime recognises attention only in its plain form.
        encoder.transformer.set_attn_implementation("eager")
    graph = _trace(encoder, {part: traced[f"{view}_{part}"] for part in parts})
    if isinstance(encoder, TransformerEncoder):
        graph = _fuse(graph, encoder)
    # Padded positions may differ, and inference has none: take the longest sequence.
    row = int(unseen[f"{view}_mask"].sum(1).argmax())
    _verify(graph, encoder, {part: unseen[f"{view}_{part}"][row : row + 1] for part in parts})
    return graph


def _fuse(graph: bytes, encoder: TransformerEncoder) -> bytes:
    from onnxruntime.transformers.fusion_options import FusionOptions
    from onnxruntime.transformers.optimizer import optimize_by_fusion

    options = FusionOptions("bert")
    # Fused embeddings could only be quantised together with their layer norm.
    options.enable_embed_layer_norm = False
    options.enable_bias_skip_layer_norm = False
    n_heads = encoder.transformer.config.num_attention_heads
    model = onnx.load_from_string(graph)
    fused = optimize_by_fusion(model, "bert", n_heads, encoder.width, options)
    _split_skip_norms(fused.model.graph)
    fused.topological_sort()
    fused.model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
    return fused.model.SerializeToString()


def _split_skip_norms(graph: onnx.GraphProto) -> None:
    """Attention is found only beside a fused sum and norm, which on a CPU is several times slower
    than its two parts."""
    for node in [node for node in graph.node if node.op_type == "SkipLayerNormalization"]:
        # A fourth output is the sum, for networks that read it again.
        total = node.output[3] if len(node.output) > 3 else f"{node.name}_sum"
        epsilon = onnx.helper.get_node_attr_value(node, "epsilon")
        norm = ("LayerNormalization", [total, *node.input[2:]], node.output[:1], node.name)
        graph.node.append(onnx.helper.make_node("Add", node.input[:2], [total], f"{node.name}_add"))
        graph.node.append(onnx.helper.make_node(*norm, epsilon=epsilon))
        graph.node.remove(node)


def _trace(module: nn.Module, tensors: dict[str, Tensor]) -> bytes:
    axes = {name: {i: f"{name}_{i}" for i in range(t.ndim)} for name, t in tensors.items()}
    for name in tensors:
        if name.endswith("_pieces"):
            del axes[name][2]
        elif name in ("ids", "types", "mask") and "ids" in tensors:
            axes[name] = {0: "sequences", 1: "pieces"}
    buffer = io.BytesIO()
    torch.onnx.export(
        module.eval(),
        tuple(tensors.values()),
        buffer,  # type: ignore[arg-type]
        input_names=list(tensors),
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    return buffer.getvalue()


def _verify(graph: bytes, module: nn.Module, tensors: dict[str, Tensor]) -> None:
    expected = module(*tensors.values())
    actual = Graph(graph).run({name: tensor.numpy() for name, tensor in tensors.items()})
    outputs = expected if isinstance(expected, tuple) else (expected,)
    for want, got in zip(outputs, actual, strict=True):
        if want.shape != got.shape or not np.allclose(want.numpy(), got, rtol=1e-2, atol=1e-2):
            raise AbsaError("The ONNX export of this network does not match PyTorch.")


def _sample(network: Network, pieces: Pieces, lengths: Sequence[int]) -> Inputs:
    """Parsed texts of the given lengths, with aspects of several sizes; none in a full text."""
    words = ["the", "food", "was", "not", "good", "but", "we", "liked", "the", "wine", "list"]
    vocab = Vocab()
    docs = [
        Doc(vocab, words[:n], heads=[i // 2 for i in range(n)], deps=["dep"] * n) for n in lengths
    ]
    batch = Batch([cut(reading, MAX_WINDOW)[0] for reading in read_docs(docs, pieces)], pieces)
    spans = [[(0, 1), (2, n // 2 + 2), (1, 2)][: len(lengths)] for n in lengths]
    batch.set_aspects(
        [own if n < len(words) else [] for own, n in zip(spans, lengths, strict=True)]
    )
    outside = isinstance(network.encoder, Tok2VecEncoder)
    rows = torch.randn(sum(lengths), network.encoder.width) if outside else None
    return network.inputs(batch.__getitem__, rows=rows)


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the tracer's cautions; `_verify` checks what they are about."""
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
