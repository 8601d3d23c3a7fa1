"""Training the student on the labelled batches."""

import random
import time
from dataclasses import dataclass
from pathlib import Path

import srsly
import torch
from rich.progress import track
from safetensors import safe_open
from thinc.api import Adam

from ...errors import AbsaError
from ...files import whole_file
from ...nn.compression import keep_layers, narrow_feed_forward, outlier_losses
from ...runtime.device import fast_arithmetic
from ...runtime.shim import NetworkShim
from .labelling import TARGET_PREFIX

CHECKPOINT_SECONDS = 120
# Shares of the steps.
WARM_UP = 0.04
NARROW_AT = 0.25

OUTLIER_WEIGHT = 0.01


@dataclass(frozen=True)
class Schedule:
    """`layers` and `feed_forward` shrink a BERT encoder to this depth and inner width."""

    epochs: float = 2
    learn_rate: float = 1e-4
    head_rate: float = 3
    dropout: float = 0.05
    layers: int | None = None
    feed_forward: int | None = None


def train_student(
    student: NetworkShim, labelled: Path, schedule: Schedule, checkpoint: Path
) -> None:
    """Update `student` in place, continuing from `checkpoint` if that exists."""
    shards = [safe_open(path, "pt") for path in sorted(labelled.glob("*.safetensors"))]
    batches = [
        (shard, key.removesuffix("mask"))
        for shard in shards
        for key in sorted(shard.keys())
        if key.endswith("/mask")
    ]
    if not batches:
        raise AbsaError(
            "The teacher found no aspects in these texts, so there is nothing to learn."
        )
    n_steps = max(round(schedule.epochs * len(batches)), 1)
    shuffler, order = random.Random(0), batches[:0]
    while len(order) < n_steps:
        order += shuffler.sample(batches, len(batches))

    first_step = 0
    if checkpoint.exists():
        saved = srsly.msgpack_loads(checkpoint.read_bytes())
        first_step = saved["step"]
        student.from_bytes(saved["model"])
    elif schedule.layers:
        keep_layers(student.torch_engine.network.encoder, schedule.layers)
        student.spec.encoder = student.torch_engine.network.encoder.describe()
    engine, settings = student.torch_engine, Adam(L2=0.01, grad_clip=1.0, use_averages=False)
    student.head_rate = schedule.head_rate
    for module in engine.network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = schedule.dropout

    saved_at = time.monotonic()
    for step in track(range(first_step, n_steps), "Training"):
        progress = (step + 1) / (n_steps + 1)
        shard, prefix = order[step]
        targets = {
            name: shard.get_tensor(f"{prefix}{TARGET_PREFIX}{name}")
            for name in ("tags", "polarity", "opinions", "tokens")
        }
        arrays = {name: shard.get_tensor(prefix + name) for name in engine.network.feature_names()}
        with fast_arithmetic(), outlier_losses(engine.network.encoder) as outliers:
            loss = engine.loss(arrays.__getitem__, targets)
            (loss + OUTLIER_WEIGHT * torch.stack(outliers).sum()).backward()
        settings.learn_rate = schedule.learn_rate * min(progress / WARM_UP, 1 - progress)
        student.finish_update(settings)
        if schedule.feed_forward and step == int(NARROW_AT * n_steps):
            assert engine.optimizer is not None
            narrow_feed_forward(engine.network.encoder, schedule.feed_forward, engine.optimizer)
            student.spec.encoder = engine.network.encoder.describe()
            engine.optimizer = None
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS or step + 1 == n_steps:
            with whole_file(checkpoint) as unfinished:
                srsly.write_msgpack(unfinished, {"step": step + 1, "model": student.to_bytes()})
            saved_at = time.monotonic()
