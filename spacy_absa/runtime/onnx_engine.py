"""Running the exported graphs on ONNX Runtime."""

import numpy as np

from ..features.batch import Batch
from .archive import ENCODER_GRAPH, GRAPHS, JUDGE_GRAPH, TAG_GRAPH

_SLOWER_FUSIONS = ["SkipLayerNormFusion"]


class Graph:
    def __init__(self, model: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # A session without threads of its own survives a fork. Threads go across batches instead.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Memory plans are kept per input shape, and shapes rarely repeat.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            model, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSIONS
        )
        self.inputs = [entry.name for entry in self._session.get_inputs()]
        self._outputs = [entry.name for entry in self._session.get_outputs()]

    def run(self, arrays: dict[str, np.ndarray]) -> list[np.ndarray]:
        return self._session.run(self._outputs, {name: arrays[name] for name in self.inputs})


class OnnxEngine:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.graphs = {name: Graph(files[name]) for name in GRAPHS if name in files}

    def start(self, batch: Batch, rows: np.ndarray | None = None) -> "OnnxPass":
        return OnnxPass(self.graphs, batch, rows)


class OnnxPass:
    def __init__(self, graphs: dict[str, Graph], batch: Batch, rows: np.ndarray | None) -> None:
        self._graphs, self._batch, self._rows = graphs, batch, rows
        self._pieces: dict[str, np.ndarray] = {}

    def tag(self) -> np.ndarray:
        return self._run(self._graphs[TAG_GRAPH])[0]

    def judge(self) -> tuple[np.ndarray, np.ndarray | None]:
        polarity, *opinions = self._run(self._graphs[JUDGE_GRAPH])
        return polarity, opinions[0] if opinions else None

    def _run(self, graph: Graph) -> list[np.ndarray]:
        return graph.run({name: self._array(name) for name in graph.inputs})

    def _array(self, name: str) -> np.ndarray:
        if name.endswith("_pieces"):
            return self.encode(name.removesuffix("_pieces"))
        return self._batch[name]

    def encode(self, view: str) -> np.ndarray:
        if view not in self._pieces:
            self._pieces[view] = self._encode(view)
        return self._pieces[view]

    def _encode(self, view: str) -> np.ndarray:
        if self._rows is not None:
            return self._rows[self._batch[f"{view}_ids"]]
        graph = self._graphs[ENCODER_GRAPH]
        return graph.run({part: self._batch[f"{view}_{part}"] for part in graph.inputs})[0]
