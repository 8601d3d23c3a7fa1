"""The Thinc shim that owns a network. Unlike Thinc's PyTorchShim it works without torch."""

import json
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc
from thinc.api import Optimizer, Shim

from ..errors import AbsaError, require
from ..features.pieces import Pieces, WordList, WordPieces
from . import archive
from .archive import Spec
from .device import current_device
from .onnx_engine import OnnxEngine

if TYPE_CHECKING:
    from ..nn.encoders import Encoder
    from ..nn.network import Network
    from .torch_engine import TorchEngine

# Makes a new encoder and its vocabulary files, given the training Docs.
EncoderSource = Callable[[Iterable[Doc]], tuple["Encoder", dict[str, bytes]]]


@dataclass
class Plan:
    """A network that exists only once the training data has shown its labels."""

    make_encoder: EncoderSource
    frozen_encoder: bool
    head: dict[str, Any]
    context: int


class NetworkShim(Shim):
    """Starts from a plan or from an archive, which is opened only when it is first needed."""

    def __init__(self, origin: Plan | Path | None, head_rate: float = 1.0) -> None:
        super().__init__(None)
        self.origin = origin
        self.head_rate = head_rate
        self.device = current_device()
        self._lock = threading.RLock()
        self._reset(None, {})

    def _reset(self, spec: Spec | None, files: dict[str, bytes]) -> None:
        self._spec, self._files = spec, files
        self._pieces: Pieces | None = None
        self._onnx: OnnxEngine | None = None
        self._torch: TorchEngine | None = None

    @property
    def has_weights(self) -> bool:
        return self._spec is not None or isinstance(self.origin, Path)

    @property
    def spec(self) -> Spec:
        with self._lock:
            if self._spec is None and isinstance(self.origin, Path):
                self.from_bytes(self.origin.read_bytes())
            if self._spec is None:
                raise AbsaError("This model has no weights yet. Train it, or load a trained one.")
            return self._spec

    @property
    def files(self) -> dict[str, bytes]:
        _ = self.spec  # opens the archive
        return self._files

    @property
    def pieces(self) -> Pieces:
        with self._lock:
            if self._pieces is None:
                if archive.TOKENIZER in self.files:
                    self._pieces = WordPieces(self.files[archive.TOKENIZER].decode())
                elif archive.WORDS in self.files:
                    self._pieces = WordList(json.loads(self.files[archive.WORDS]))
                else:
                    self._pieces = Pieces()
            return self._pieces

    @property
    def is_exported(self) -> bool:
        return any(graph in self.files for graph in archive.GRAPHS)

    @property
    def engine(self) -> "OnnxEngine | TorchEngine":
        """The exported graphs on a CPU, if there are any; otherwise PyTorch."""
        with self._lock:
            if self.device != "cpu" or not self.is_exported:
                return self.torch_engine
            if self._onnx is None:
                self._onnx = OnnxEngine(self.files)
            return self._onnx

    @property
    def torch_engine(self) -> "TorchEngine":
        with self._lock:
            if self._torch is None:
                require("torch", extra="train", purpose="Training, or running an unexported model,")
                from .building import restore

                self._adopt(self.spec, restore(self.spec, self.files))
            assert self._torch is not None
            return self._torch

    def _adopt(self, spec: Spec, network: "Network") -> None:
        from .torch_engine import TorchEngine

        self._spec, self._torch = spec, TorchEngine(network.to(self.device))

    def prepare(
        self, docs: Iterable[Doc], *, labels: list[str], scopes: list[str], opinions: bool
    ) -> None:
        """Build the planned network for this task, or adapt the existing one to it."""
        require("torch", extra="train", purpose="Training")
        from .building import adapt, assemble

        if isinstance(self.origin, Plan) and self._spec is None:
            plan = self.origin
            encoder, self._files = plan.make_encoder(docs)
            spec = Spec({}, plan.head, plan.frozen_encoder, plan.context, labels, scopes, opinions)
            self._adopt(*assemble(spec, encoder))
            return
        old = self.spec
        new = replace(old, labels=labels, scopes=scopes, opinions=opinions or old.opinions)
        if new != old:
            self._adopt(*adapt(self.torch_engine.network, old, new))
            self.weights_changed()

    def weights_changed(self) -> None:
        """Forget the saved and exported copies of the weights."""
        self._files = {name: self.files[name] for name in _VOCABULARY if name in self.files}
        self._onnx = None

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._torch is not None:
            self._torch.step(optimizer, self.head_rate)
            self.weights_changed()

    def export(self, *, int8: bool = True, compact: bool = False) -> bool:
        """Add the ONNX graphs; False if the head cannot be exported.

        A `compact` model keeps no other copy of its weights, and is fine-tuned from the rounded
        ones.
        """
        network = self.torch_engine.network
        if not network.head.exportable:
            return False
        from .export import export_graphs, quantise
        from .graph_weights import locate_weights
        from .scanning import scan_sequences

        graphs = export_graphs(network, self.pieces)
        self.weights_changed()
        if compact:
            self._files[archive.WEIGHT_PLACES] = locate_weights(network.state_dict(), graphs)
        if self.spec.encoder["kind"] == "transformer":
            encoder = graphs[archive.ENCODER_GRAPH]
            graphs[archive.ENCODER_GRAPH] = scan_sequences(quantise(encoder) if int8 else encoder)
        self._files |= graphs
        return True

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = "cpu" if device_type == "cpu" else f"cuda:{device_id}"
        if self._torch is not None:
            self._torch.network.to(self.device)

    def to_bytes(self) -> bytes:
        if not self.has_weights:
            return b""
        files = dict(self.files)
        if archive.WEIGHTS not in files and archive.WEIGHT_PLACES not in files:
            from .building import serialise_weights

            files[archive.WEIGHTS] = serialise_weights(self.torch_engine.network)
        return archive.pack(self.spec, files)

    def from_bytes(self, data: bytes) -> "NetworkShim":
        if data:
            self._reset(*archive.unpack(data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        # Locks and ONNX Runtime sessions cannot be pickled.
        saved = self.to_bytes() if self._spec is not None else b""
        return {"arguments": (self.origin, self.head_rate), "saved": saved}

    def __setstate__(self, state: dict[str, Any]) -> None:
        NetworkShim.__init__(self, *state["arguments"])
        self.from_bytes(state["saved"])


_VOCABULARY = (archive.TOKENIZER, archive.WORDS)
