"""Reading the torch weights back out of the ONNX graphs, so that they are stored only once."""

import json
from collections.abc import Iterator, Mapping

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor

from ..errors import AbsaError
from .archive import GRAPHS, WEIGHT_PLACES

# The graph, its initializer, whether that is transposed, and the first row in it.
Place = tuple[str, str, bool, int]


def locate_weights(state: Mapping[str, Tensor], float_graphs: Mapping[str, bytes]) -> bytes:
    """Find each parameter by its values: export renames, transposes and concatenates them."""
    stored = {graph: _initializers(content) for graph, content in float_graphs.items()}
    places = {}
    for name, tensor in state.items():
        place = next(_matches(tensor.cpu().numpy(), stored), None)
        if place is None:
            raise AbsaError(f"{name} is not in the exported graphs, so they cannot replace it.")
        places[name] = place
    return json.dumps(places).encode()


def read_weights(files: Mapping[str, bytes], like: Mapping[str, Tensor]) -> dict[str, Tensor]:
    stored = {graph: _initializers(files[graph]) for graph in GRAPHS if graph in files}
    weights = {}
    for name, (graph, initializer, transposed, row) in json.loads(files[WEIGHT_PLACES]).items():
        array = _dequantise(stored[graph], initializer)
        weights[name] = torch.tensor(_rows(array, transposed, row, len(like[name])))
    return weights


def _initializers(graph: bytes) -> dict[str, np.ndarray]:
    return {t.name: to_array(t) for t in onnx.load_from_string(graph).graph.initializer}


def _rows(array: np.ndarray, transposed: bool, first: int, count: int) -> np.ndarray:
    return (array.T if transposed else array)[first : first + count]


def _matches(values: np.ndarray, stored: Mapping[str, dict[str, np.ndarray]]) -> Iterator[Place]:
    for graph, initializers in stored.items():
        for name, array in initializers.items():
            if array.ndim != values.ndim:
                continue
            for transposed in (False, True):
                for row in range(0, array.shape[-1 if transposed else 0], len(values)):
                    if np.array_equal(_rows(array, transposed, row, len(values)), values):
                        yield graph, name, transposed, row


def _dequantise(initializers: Mapping[str, np.ndarray], name: str) -> np.ndarray:
    """Each weight gets a fixed, arbitrary place in the interval that rounds to its level.

    From the level itself, fine-tuning would move most weights by less than half a step, and the
    next export would round all of that away.
    """
    if name in initializers:
        return initializers[name]
    levels = initializers[f"{name}_quantized"].astype(np.float32)
    levels += np.random.default_rng(0).random(levels.shape, dtype=np.float32) - 0.5
    return (levels - initializers[f"{name}_zero_point"]) * initializers[f"{name}_scale"]
