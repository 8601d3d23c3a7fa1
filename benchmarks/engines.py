"""Other ways to run the bundled encoder, on one thread and one sentence a call.

    pip install openvino
    SPACY_ABSA_DATA=DIR python -m benchmarks.engines

The error is the distance of the output from that of float32, as a share of the latter's length.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import openvino
import spacy
from onnxruntime import quantization

from spacy_absa.components.base import absa_pipes
from spacy_absa.features.windows import Reading
from spacy_absa.runtime.archive import ENCODER_GRAPH
from spacy_absa.runtime.export import export_graphs, quantise
from spacy_absa.runtime.onnx_engine import Graph

from .component import inputs, seconds, with_component
from .files import DATA, save

PRODUCTS = ["MatMul", "Attention"]

Arrays = dict[str, np.ndarray]
Engine = Callable[[Arrays], Any]


class Samples(quantization.CalibrationDataReader):
    def __init__(self, samples: list[Arrays]) -> None:
        self._samples = iter(samples)

    def get_next(self) -> Arrays | None:
        return next(self._samples, None)


def static_scales(graph: bytes, samples: list[Arrays], form: quantization.QuantFormat) -> bytes:
    model = onnx.load_from_string(graph)
    # Only tensors of a known type are calibrated, and ONNX cannot infer it after a fused operator.
    products = [node for node in model.graph.node if node.op_type in PRODUCTS]
    for name in {name for node in products for name in (node.input[0], node.output[0])}:
        info = onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
        model.graph.value_info.append(info)
    with TemporaryDirectory() as folder:
        path = Path(folder, ENCODER_GRAPH)
        quantization.quantize_static(
            model,
            path,
            Samples(samples),
            quant_format=form,
            op_types_to_quantize=PRODUCTS,
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        return path.read_bytes()


def on_openvino(graph: bytes, precision: str) -> Engine:
    core = openvino.Core()
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": precision}
    return core.compile_model(core.read_model(graph), "CPU", settings)


def engines(graph: bytes, samples: list[Arrays]) -> Iterator[tuple[str, Engine]]:
    operators, marked = quantization.QuantFormat.QOperator, quantization.QuantFormat.QDQ
    yield "onnxruntime float32", Graph(graph).run
    yield "onnxruntime int8", Graph(quantise(graph)).run
    yield "onnxruntime static int8", Graph(static_scales(graph, samples, operators)).run
    yield "openvino bf16", on_openvino(graph, "bf16")
    yield "openvino static int8", on_openvino(static_scales(graph, samples, marked), "bf16")


def main() -> None:
    nlp, texts = with_component(spacy.blank("en")), inputs(DATA)
    shim = absa_pipes(nlp)[0].shim
    graphs = export_graphs(shim.torch_engine.network, shim.pieces)

    def arrays(text: str) -> Arrays:
        ids = shim.pieces.wrap(Reading(nlp.make_doc(text), shim.pieces).ids[:128]).ids[None]
        return {"ids": ids, "types": np.zeros_like(ids), "mask": np.ones_like(ids)}

    sentences, samples = (list(map(arrays, texts[name])) for name in ("sentences", "tweets"))
    exact, figures = None, {}
    for name, engine in engines(graphs[ENCODER_GRAPH], samples[:100]):

        def run(engine: Engine = engine) -> np.ndarray:
            return np.concatenate([engine(one)[0][0] for one in sentences])

        vectors = run()
        exact = vectors if exact is None else exact
        figures[name] = {
            "cpu_ms": round(1000 * seconds(run, repeats=1) / len(sentences), 2),
            "error": round(float(np.linalg.norm(vectors - exact) / np.linalg.norm(exact)), 3),
        }
    save("engines", figures)


if __name__ == "__main__":
    main()
