"""``unfold`` and ``load``: a network for a user's own operator."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from proxfold.base.errors import DivergenceError, InputError
from proxfold.base.settings import Settings
from proxfold.core.adapters import Linear, leading_axes, numbers
from proxfold.core.operators import Dense
from proxfold.learning.any_operator.examples import Draw, Examples, Pairs
from proxfold.learning.any_operator.fitting import (
    fit_layers,
    schedule_for,
    sets_for,
    usual_schedule,
)
from proxfold.learning.any_operator.kinds import Design, Kind, build, column_scales, suitable_kind
from proxfold.learning.any_operator.layout import Layout
from proxfold.learning.any_operator.packing import (
    layout_of,
    packed_examples,
    packed_operator,
    require_explained,
)
from proxfold.learning.layered import Layered
from proxfold.learning.message_passing.statistics import Statistics
from proxfold.learning.model_file import ModelFile
from proxfold.learning.schedule import History, Schedule

MODEL_KIND = "network"
# Arrays of about this many values stay in the processor's cache.
_CHUNK_VALUES = 2**16


class _Recipe(Settings):
    """All that a fitted network is built from, beside its operator."""

    design: Design
    layout: Layout
    statistics: Statistics
    history: History = []  # noqa: RUF012


class _Built(NamedTuple):
    recipe: _Recipe
    operator: Linear
    layers: Layered


def unfold(
    operator: Any,
    layers: int = 10,
    *,
    kind: Kind | None = None,
    tied: bool | None = None,
    block: int = 1,
    shots: int | None = None,
) -> Network:
    """Return a network that recovers x from y = Ax + noise, once it is fitted to examples.

    Args:
        operator: A, in any form that ``solve`` takes. The examples tell the signals' shape.
        layers: The depth.
        kind: By default ``message_passing``, or ``block_variances`` for a small operator whose
            columns resemble each other. The papers' networks are ``lista`` or ``lbista``,
            ``lbfista``, ``elastic_net``, ``fast_elastic_net``, ``alista`` and ``lefista``.
        tied: Whether the layers of the papers' networks share their matrices. By default they do.
        block: This many neighbours along the signal's last axis are zero together.
        shots: An example is this many signals with the same zeros, on an axis before their own.
    """
    fields = {"kind": kind, "layers": layers, "tied": tied, "block": block, "shots": shots}
    return Network(operator, Design.parse(fields, "unfold"))


def load(path: str | Path, operator: Any = None) -> Network:
    """Return a network that ``Network.save`` wrote. This needs no TensorFlow, and runs no code.

    Args:
        path: The file.
        operator: Needed only if it was too large to be stored as a matrix.
    """
    file = ModelFile.load(path, MODEL_KIND)
    recipe = _Recipe.parse(file.settings, file.source)
    design, layout = recipe.design, recipe.layout
    file.require_size(design.least_weights(layout))
    stored = file.weights[-1]
    if stored.shape == (layout.measurements, layout.size):
        packed: Linear = Dense(stored.astype(np.float32))
    elif operator is None:
        raise InputError(f"{path}: does not hold its large operator; use load(path, operator)")
    if operator is not None:
        packed = packed_operator(layout, operator)
        ours = _stored_form(packed)
        if ours.shape != stored.shape or np.abs(ours - stored).max() > 1e-3 * np.abs(stored).max():
            raise InputError(f"{path}: was trained for another operator")
    layers = build(design, packed, layout, recipe.statistics)
    layers.weights = file.weights_like(each.shape for each in [*layers.weights, stored])[:-1]
    network = Network(operator, design)
    network._built, network.history = _Built(recipe, packed, layers), recipe.history
    return network


class Network:
    """An unfolded network, from ``unfold`` or ``load``. Only ``fit`` needs TensorFlow.

    Attributes:
        history: For every 50 steps: ``stage``, ``step``, ``loss`` and ``validation_loss``. Losses
            are mean squared errors over the signals' mean square, in dB.
    """

    def __init__(self, operator: Any, design: Design) -> None:
        self._operator, self._design = operator, design
        self._built: _Built | None = None
        self.history: History = []

    def __repr__(self) -> str:
        state = self._built.recipe.design.kind if self._built else "not fitted"
        return f"<Network of {self._design.layers} layers: {state}>"

    def fit(
        self,
        data: ArrayLike | Draw,
        signals: ArrayLike | None = None,
        *,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
        schedule: Literal["joint", "layerwise"] | Schedule = "joint",
        steps: int | None = None,
        batch: int | None = None,
        learning_rate: float | None = None,
        seed: int = 0,
        checkpoint: str | Path | None = None,
        progress: bool = True,
    ) -> Self:
        """Train on examples, and return the network. A second call goes on from the first.

        Args:
            data: (sets, *data's shape), or a function ``draw(rng, sets)`` that returns that many
                fresh data and signals. The data should have the noise that they will have in use.
            signals: (sets, *signal's shape), unless ``data`` is a function.
            validation: Data and signals for the history. By default some are held out or drawn.
            schedule: ``joint`` trains all layers at once. ``layerwise`` is the LBISTA paper's
                Algorithm 4, which takes much longer.
            steps: In all, or at most in each stage of ``layerwise``.
            batch: Sets in each step.
            learning_rate: Adam's highest.
            seed: Of the batches.
            checkpoint: A file that is written now and then, resumed from, and removed at the end.
            progress: Show a bar on the standard error.
        """
        examples = Examples(data, signals, validation, seed)
        sets = sets_for(examples.training(1)[1][0].size)
        recipe, operator, layers = built = self._built or self._build(examples.training(16 * sets))
        options = {"steps": steps, "batch": batch, "learning_rate": learning_rate}
        held_out = packed_examples(recipe.layout, examples.validation(4 * sets))
        usual = usual_schedule(layers, held_out, isinstance(operator, Dense))
        plan = schedule_for(schedule, options, usual)
        self.history = self.history + fit_layers(
            layers,
            plan,
            lambda step: packed_examples(recipe.layout, examples.training(plan.batch, step)),
            held_out,
            None if checkpoint is None else Path(checkpoint),
            progress,
        )
        self._built = built
        return self

    def predict(self, data: ArrayLike) -> np.ndarray:
        """Return the signal of one set of data, or of several that are stacked on leading axes."""
        layers = self._fitted().layers
        return self._applied(data, lambda packed: [layers(packed)])[0]

    def estimates(self, data: ArrayLike) -> np.ndarray:
        """Return what ``predict`` does for each layer, along a new first axis."""
        layers = self._fitted().layers
        return self._applied(data, lambda packed: list(layers.estimates(packed)))

    def save(self, path: str | Path) -> None:
        """Write the network, with its operator unless that is a large one without a matrix."""
        recipe, operator, layers = self._fitted()
        settings = recipe.model_dump(mode="json") | {"history": self.history}
        ModelFile(MODEL_KIND, settings, [*layers.weights, _stored_form(operator)]).save(Path(path))

    def _fitted(self) -> _Built:
        if self._built is None:
            raise InputError("the network has seen no examples yet; call fit first")
        return self._built

    def _build(self, examples: Pairs) -> _Built:
        design, layout = self._design, layout_of(self._design, self._operator, examples)
        data, signals = packed_examples(layout, examples)
        operator = packed_operator(layout, self._operator)
        require_explained(clean := operator.forward(signals), data)
        design = design.changed({"kind": design.kind or suitable_kind(operator, layout)})
        blocks = (signals * column_scales(design, operator, layout)).reshape(-1, *layout.blocks)
        statistics = Statistics.of(blocks, clean, data)
        recipe = _Recipe(design=design, layout=layout, statistics=statistics)
        return _Built(recipe, operator, build(design, operator, layout, statistics))

    def _applied(
        self, data: ArrayLike, run: Callable[[np.ndarray], list[np.ndarray]]
    ) -> np.ndarray:
        layout, values = self._fitted().recipe.layout, numbers(data, "the data")
        sets = leading_axes(values, layout.of_one_set(layout.data_shape), "the data")
        layout.require_kind(values)
        packed = layout.in_sets(layout.pack_data(values))
        chunks = min(math.ceil(len(packed) * math.prod(layout.blocks) / _CHUNK_VALUES), len(packed))
        with np.errstate(all="ignore"):
            results = np.concatenate([run(c) for c in np.array_split(packed, chunks)], 1)
        if not np.isfinite(results).all():
            raise DivergenceError(
                "the network diverged on these data, which are unlike its examples"
            )
        shape = (len(results), *sets, *layout.of_one_set(layout.shape))
        return layout.unpack_signals(results).reshape(shape)


def _stored_form(operator: Linear) -> np.ndarray:
    """Return the matrix, or else the image of a fixed signal, by which to know the operator."""
    if isinstance(operator, Dense):
        return operator.matrix
    return operator.forward(np.sin(np.arange(operator.shape[0]) ** 1.5).astype(np.float32))
