"""Training in stages with Keras: resumable, and the same whether interrupted or not."""

import itertools
import logging
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from proxfold.base.archive import Format
from proxfold.base.errors import DivergenceError
from proxfold.base.progress import Progress
from proxfold.core.backend import keras, start
from proxfold.learning.optimisers import adam
from proxfold.learning.schedule import Batch, History, Joint

CHECKPOINT = Format("proxfold checkpoint", version=1)
CHECKPOINT_INTERVAL_S = float(os.environ.get("PROXFOLD_CHECKPOINT_S", 30))
ROUND_STEPS = 50


class Stage(NamedTuple):
    """A stretch of training with one optimiser.

    Attributes:
        name: For progress lines and the history.
        model: Compiled, with a fresh optimiser; the network itself or a view that shares weights.
        steps: The most steps to take.
        patience: Stop after this many steps without a better validation loss. Such a stage ends
            with its best weights, which may be those that it began with.
        validate: Returns the validation loss of the present weights. Patience needs it.
        least_gain: The share by which a validation loss must be lower to count as better.
    """

    name: str
    model: keras.Model
    steps: int
    patience: int | None = None
    validate: Callable[[], float] | None = None
    least_gain: float = 0.0


@dataclass
class _Position:
    """How far training has come."""

    stage: int = 0
    stage_step: int = 0
    step: int = 0
    best_loss: float = math.inf
    best_step: int = 0
    history: History = field(default_factory=list)


def joint_stage(
    model: keras.Model,
    schedule: Joint,
    loss: Any,
    name: str = "all layers",
    fuse: bool = False,
    gradient_limit: float = 1.0,
) -> Stage:
    """Compile a model for the fast schedule.

    ``fuse`` asks for XLA on a CPU too. That takes seconds, and pays for millions of weights.
    """
    model.compile(adam(schedule, gradient_limit), loss, jit_compile=fuse or "auto")
    return Stage(name, model, schedule.steps)


def train(
    network: keras.Model,
    stages: Iterable[Stage],
    batches: Callable[[int], Batch],
    *,
    progress: Callable[[dict[str, Any]], object] | None = None,
    checkpoint: Path | None = None,
) -> History:
    """Train a built network in place, and return its history: one record for each round of steps.

    Args:
        network: Holds every weight that the stages change.
        stages: Consumed one at a time, so a generator may compile each when its turn comes.
        batches: The batch of each step, counted over all stages. It must depend on nothing else.
        progress: Is given each round's record. By default long training logs now and then.
        checkpoint: Written now and then, and resumed from if it exists.
    """
    start()
    position, optimizer_state, best = _Position(), [], []
    if checkpoint and checkpoint.exists():
        header, arrays = CHECKPOINT.load(checkpoint)
        position = _Position(**header["position"])
        logging.getLogger("proxfold").info("resuming from step %d", position.step)
        values, best = (_numbered(arrays, prefix) for prefix in ("", "best"))
        network.set_weights(values[: len(network.weights)])
        optimizer_state = values[len(network.weights) :]
    supervisor = _Supervisor(network, position, best, progress, checkpoint)
    feed = _ahead(batches, position.step)
    for stage in itertools.islice(stages, position.stage, None):
        # An optimiser that made its variables in its first step would be traced twice.
        if not stage.model.optimizer.built:
            stage.model.optimizer.build(stage.model.trainable_variables)
        if optimizer_state:
            stage.model.optimizer.set_weights(optimizer_state)
            optimizer_state = []
        supervisor.run(stage, feed)
    return position.history


def _ahead(batches: Callable[[int], Batch], first: int) -> Iterator[Batch]:
    """Yield the batches from this step on. Each is drawn while the one before it is learned."""
    with ThreadPoolExecutor(1) as pool:
        following = pool.submit(batches, first)
        for step in itertools.count(first + 1):
            batch, following = following.result(), pool.submit(batches, step)
            yield batch


def _numbered(arrays: dict[str, np.ndarray], prefix: str) -> list[np.ndarray]:
    names = (f"{prefix}{i}" for i in itertools.count())
    return [arrays[name] for name in itertools.takewhile(arrays.__contains__, names)]


class _Supervisor:
    """Runs a stage in rounds, and after each one validates, reports and saves."""

    def __init__(
        self,
        network: keras.Model,
        position: _Position,
        best: list[np.ndarray],
        watcher: Callable[[dict[str, Any]], object] | None,
        checkpoint: Path | None,
    ) -> None:
        self.network, self.position, self.best = network, position, best
        self.watcher, self.checkpoint = watcher, checkpoint
        self.progress, self.saved_at = Progress(), time.monotonic()

    def run(self, stage: Stage, batches: Iterator[Batch]) -> None:
        at, self.stage = self.position, stage
        if stage.patience and at.stage_step == 0:
            self._validate()
        while (left := stage.steps - at.stage_step) > 0 and not self._out_of_patience():
            self._round(itertools.islice(batches, min(ROUND_STEPS, stage.patience or left, left)))
        if self.best and at.best_step < at.stage_step:
            self.network.set_weights(self.best)
        self.best = []
        at.stage, at.stage_step, at.best_loss, at.best_step = at.stage + 1, 0, math.inf, 0

    def _round(self, batches: Iterable[Batch]) -> None:
        # `Model.fit` would spend half a second on a pipeline for each of Algorithm 4's stages.
        at, stage, model = self.position, self.stage, self.stage.model
        losses = [model.train_on_batch(*batch) for batch in batches]
        at.step += len(losses)
        at.stage_step += len(losses)
        loss = float(np.mean(losses))
        record: dict[str, Any] = {"stage": stage.name, "step": at.step, "loss": loss}
        if not math.isfinite(record["loss"]):
            raise DivergenceError(
                f"training diverged by step {at.step} ({stage.name}); lower learning_rate"
            )
        if stage.validate:
            record["validation_loss"] = self._validate()
        at.history.append(record)
        if self.watcher:
            self.watcher(record)
        else:
            self.progress.report(
                f"{stage.name}: step {at.stage_step} of {stage.steps}, loss {record['loss']:.4g}"
            )
        if self.checkpoint and time.monotonic() - self.saved_at >= CHECKPOINT_INTERVAL_S:
            values = self.network.get_weights() + [v.numpy() for v in model.optimizer.variables]
            arrays = {str(i): value for i, value in enumerate(values)}
            arrays |= {f"best{i}": value for i, value in enumerate(self.best)}
            CHECKPOINT.save(self.checkpoint, {"position": asdict(at)}, arrays)
            self.saved_at = time.monotonic()

    def _validate(self) -> float:
        """Return the validation loss, and remember the weights if it is the stage's lowest."""
        at, stage = self.position, self.stage
        if stage.validate is None:
            raise ValueError("a stage with patience needs validation data")
        loss = stage.validate()
        if stage.patience and loss < at.best_loss * (1 - stage.least_gain):
            at.best_loss, at.best_step, self.best = loss, at.stage_step, self.network.get_weights()
        return loss

    def _out_of_patience(self) -> bool:
        at, patience = self.position, self.stage.patience
        return patience is not None and at.stage_step - at.best_step >= patience
