"""Saving a run so that it can go on after a kill, with the same result as if it had not stopped."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training.loop import DIR_MODEL_BEST
from thinc.api import Model, Optimizer, get_current_ops

from ..components.base import absa_pipes

_PIPELINE, _OPTIMIZER, _PROGRESS = "pipeline", "optimizer.safetensors", "progress.json"


@dataclass
class Progress:
    """`run` identifies the config and data. `stale` counts evaluations since the last gain."""

    run: str
    step: int = 0
    best_step: int = 0
    best_score: float = -1.0
    stale: int = 0

    def record(self, step: int, score: float) -> None:
        self.step = step
        self.stale = 0 if score > self.best_score else self.stale + 1
        if score >= self.best_score:
            self.best_step, self.best_score = step, score


class Checkpoints:
    """The latest and the best, each in a folder that gets its name only once it is whole."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._root = folder / "checkpoints"

    def latest(self) -> Progress | None:
        steps = [int(path.name) for path in self._root.glob("[0-9]*")]
        if not steps:
            return None
        return Progress(**json.loads((self._root / str(max(steps)) / _PROGRESS).read_bytes()))

    def pipeline(self, step: int) -> Path:
        return self._root / str(step) / _PIPELINE

    def save(self, nlp: Language, progress: Progress, optimizer: Optimizer | None) -> None:
        from safetensors.numpy import save_file

        partial = self._root / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        nlp.to_disk(partial / _PIPELINE)
        if optimizer is not None:
            save_file(_optimizer_state(nlp, optimizer), partial / _OPTIMIZER)
        (partial / _PROGRESS).write_text(json.dumps(asdict(progress)), encoding="utf-8")
        partial.rename(self._root / str(progress.step))
        for path in list(self._root.iterdir()):
            if path.name not in (str(progress.step), str(progress.best_step)):
                shutil.rmtree(path)

    def restore_optimizer(self, nlp: Language, optimizer: Optimizer, step: int) -> None:
        from safetensors.numpy import load_file

        _restore_optimizer(nlp, optimizer, load_file(self._root / str(step) / _OPTIMIZER))
        for _ in range(step):
            optimizer.step_schedules()

    def keep_only_best(self, progress: Progress) -> None:
        shutil.rmtree(self._folder / DIR_MODEL_BEST, ignore_errors=True)
        self.pipeline(progress.best_step).rename(self._folder / DIR_MODEL_BEST)
        self.clear()

    def clear(self) -> None:
        shutil.rmtree(self._root, ignore_errors=True)


def _optimizer_state(nlp: Language, optimizer: Optimizer) -> dict[str, np.ndarray]:
    """Adam's moments under the name `owner|parameter|part`."""
    state: dict[str, np.ndarray] = {}
    ops = get_current_ops()
    for pipe in absa_pipes(nlp):
        engine = pipe.shim.torch_engine
        for name, parameter in engine.network.named_parameters():
            own = engine.optimizer.state.get(parameter, {}) if engine.optimizer else {}
            state |= {f"{pipe.name}|{name}|{part}": own[part].cpu().numpy() for part in own}
    for owner, layer in _thinc_layers(nlp):
        for key in optimizer.mom1:
            # Layers and shims are numbered separately, so a number can stand for one of each.
            if key[0] == layer.id and (not isinstance(layer, Model) or key[1] in layer.param_names):
                state[f"{owner}|{key[1]}|mom1"] = ops.to_numpy(optimizer.mom1[key])
                state[f"{owner}|{key[1]}|mom2"] = ops.to_numpy(optimizer.mom2[key])
                state[f"{owner}|{key[1]}|nr_update"] = np.array(optimizer.nr_update[key])
    return state


def _restore_optimizer(nlp: Language, optimizer: Optimizer, state: dict[str, Any]) -> None:
    import torch

    engines = {pipe.name: pipe.shim.torch_engine for pipe in absa_pipes(nlp)}
    for engine in engines.values():
        # Without gradients, a step only creates the torch optimizer.
        engine.step(optimizer, 1.0)
    layers, ops = dict(_thinc_layers(nlp)), get_current_ops()
    for key, array in state.items():
        owner, name, part = key.split("|")
        if owner in layers:
            value = int(array) if part == "nr_update" else ops.asarray(array)
            getattr(optimizer, part)[layers[owner].id, name] = value
        elif (adam := engines[owner].optimizer) is not None:
            parameter = engines[owner].network.get_parameter(name)
            adam.state[parameter][part] = torch.tensor(array, device=parameter.device)


def _thinc_layers(nlp: Language) -> Iterator[tuple[str, Any]]:
    """Layers and shims, by names that, unlike their ids, are the same in the next process."""
    for name, pipe in nlp.pipeline:
        model = getattr(pipe, "model", None)
        for index, layer in enumerate(model.walk() if isinstance(model, Model) else ()):
            yield f"{name}/{index}", layer
            yield from ((f"{name}/{index}/{n}", shim) for n, shim in enumerate(layer.shims))
