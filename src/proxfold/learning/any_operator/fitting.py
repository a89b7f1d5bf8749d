"""How ``Network.fit`` trains when it is told nothing, and what it shows meanwhile."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import Progress, TextColumn, TimeElapsedColumn

from proxfold.base.errors import InputError
from proxfold.learning.layered import Layered
from proxfold.learning.losses import error_in_db
from proxfold.learning.message_passing.block_variances import BlockVariances
from proxfold.learning.message_passing.shared_variance import MessagePassing
from proxfold.learning.schedule import Batch, History, Joint, Layerwise, Schedule

# The error rests on a few hard examples. With a lower limit, their batches would count no more than
# the easy ones; with none, one of them can undo the training.
_GRADIENT_LIMIT = 60.0
_STEPS, _FEW_STEPS = 800, 100
_MULTIPLICATIONS = 10**9


def sets_for(values: int) -> int:
    """Return how many sets of this many values usually make a batch."""
    return max(min(8192 // values, 64), min(32768 // values, 16), 1)


def usual_schedule(layers: Layered, validation: Batch, has_matrix: bool) -> Joint:
    """Return a schedule that takes some seconds, unless the operator is large."""
    data, signals = validation
    if isinstance(layers, BlockVariances):
        steps = min(max(_MULTIPLICATIONS // layers.cost, 10), _FEW_STEPS)
        return Joint(steps=steps, batch=4, learning_rate=0.01)
    # One signal of a large operator holds so many values that few steps suffice.
    steps = _STEPS if has_matrix else _FEW_STEPS
    if has_matrix and isinstance(layers, MessagePassing):
        has_little_to_learn = np.mean((layers(data) - signals) ** 2) < 3 * layers.least_error
        steps = _FEW_STEPS if has_little_to_learn else _STEPS
    has_matrices = any(parameter.multiple.ndim == 2 for parameter in layers.parameters)
    rate = 0.01 if has_matrices else 0.03
    return Joint(steps=steps, batch=sets_for(signals[0].size), learning_rate=rate)


def schedule_for(schedule: Any, options: Mapping[str, Any], usual: Joint) -> Schedule:
    """Return a named schedule, or a given one, with those options that are not None."""
    batch, rate = usual.batch, usual.learning_rate
    if schedule == "joint":
        schedule = usual
    elif schedule == "layerwise":
        schedule = Layerwise(
            steps=200, batch=batch, learning_rate=rate, refinements=(0.5, 0.1, 0.01), patience=25
        )
    elif not isinstance(schedule, Joint | Layerwise):
        raise InputError(f"schedule must be 'joint' or 'layerwise', not {schedule!r:.60}")
    given = {name: value for name, value in options.items() if value is not None}
    return schedule.parse(dict(schedule) | given, "fit")


def fit_layers(
    layers: Layered,
    schedule: Schedule,
    batches: Callable[[int], Batch],
    validation: Batch,
    checkpoint: Path | None,
    show: bool,
) -> History:
    """Train the layers in place, and return the history."""
    columns = (
        *Progress.get_default_columns()[:2],
        TimeElapsedColumn(),
        TextColumn("{task.fields[note]}"),
    )
    with Progress(*columns, console=Console(stderr=True), disable=not show) as bar:
        total = schedule.steps if isinstance(schedule, Joint) else None
        task = bar.add_task("training", total=total, note="loading Keras")
        from proxfold.learning.stages import Course

        def report(record: dict[str, Any]) -> None:
            note = f"{record['stage']}, validation {record['validation_loss']:.1f} dB"
            bar.update(task, completed=record["step"], note=note)

        course = Course(layers, schedule, validation, error_in_db, _GRADIENT_LIMIT)
        history = course.run(batches, checkpoint, report)
    if history and history[-1]["validation_loss"] > 0:
        message = "the network does worse than answering zero; try more steps, or proxfold.solve"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    # Left in place, it would make the next training resume this one.
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    return history
