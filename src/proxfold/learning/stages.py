"""The two ways to train an unfolded network: all layers at once, or by Algorithm 4."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from proxfold.core.backend import keras
from proxfold.core.ops import Ops, Tensor
from proxfold.learning.layered import Layered
from proxfold.learning.learner import Learner
from proxfold.learning.losses import Loss, half_squared_error
from proxfold.learning.optimisers import RestartableAdam
from proxfold.learning.parameter import Parameter, assign, substituted
from proxfold.learning.schedule import Batch, History, Joint, Layerwise, Schedule
from proxfold.learning.training import Stage, joint_stage, train

# From about here on, Adam's passes over the weights cost more than fusing them does.
_MANY_WEIGHTS = 200_000
# A stage this long repays a graph of its own, which leaves out the other layers' gradients.
_MANY_STEPS = 2000


class Course:
    """The stages that train one network, and the variables that they share.

    Args:
        network: Keeps its own weights until ``run`` ends.
        schedule: Which stages there are.
        validation: Data and signals that are scored after each round. Algorithm 4 needs them.
        loss: Of the signals and their estimates.
        gradient_limit: The joint schedule clips the gradient to this length.
    """

    def __init__(
        self,
        network: Layered,
        schedule: Schedule,
        validation: Batch | None = None,
        loss: Loss = half_squared_error,
        gradient_limit: float = 1.0,
    ) -> None:
        self._network, self._schedule, self._validation = network, schedule, validation
        self._loss, self._gradient_limit = loss, gradient_limit
        multiples = [parameter.multiple for parameter in network.parameters]
        self._learner = Learner(partial(self._estimate, network.layers), multiples)
        self._fuse = self._learner.count_params() > _MANY_WEIGHTS
        self.variables = dict(zip(network.parameters, self._learner.weights, strict=True))

    def run(
        self,
        batches: Callable[[int], Batch],
        checkpoint: Path | None = None,
        progress: Callable[[dict[str, Any]], object] | None = None,
    ) -> History:
        """Train the network in place. ``train`` explains the arguments."""
        stages = self.stages()
        history = train(self._learner, stages, batches, checkpoint=checkpoint, progress=progress)
        assign(self._network.parameters, self._learner.get_weights())
        return history

    def stages(self) -> Iterator[Stage]:
        """Yield the stages of either schedule."""
        if isinstance(self._schedule, Joint):
            depth = self._network.layers
            stage = joint_stage(
                self._cut_at(depth, self._network.used_parameters(depth)),
                self._schedule,
                self._loss,
                fuse=self._fuse,
                gradient_limit=self._gradient_limit,
            )
            yield stage._replace(validate=self._validator(depth))
        else:
            yield from self._layer_by_layer(self._schedule)

    def _layer_by_layer(self, schedule: Layerwise) -> Iterator[Stage]:
        """Algorithm 4: train each new layer alone, then refine all at each of the lower rates."""
        for depth in range(self._network.layers + 1):
            # An untied network's estimate at depth 0 is zero, with nothing to refine.
            if not (used := self._network.used_parameters(depth)):
                continue
            own, derived = self._network.own_parameters(depth), None
            plan = [(f"layer {depth}", own, 1.0)] if own else []
            plan += [(f"layer {depth}, refinement {f:g}", used, f) for f in schedule.refinements]
            for name, parameters, factor in plan:
                wanted = parameters if schedule.steps >= _MANY_STEPS else used
                if wanted is not derived:
                    model, derived = self._cut_at(depth, wanted), wanted
                    optimizer = RestartableAdam(model.trainable_weights)
                    model.compile(optimizer, self._loss, jit_compile=self._fuse or "auto")
                model.optimizer.restart(schedule.learning_rate * factor, self._of(parameters))
                yield Stage(name, model, schedule.steps, schedule.patience, self._validator(depth))

    def _cut_at(self, depth: int, trainable: Sequence[Parameter]) -> Learner:
        """Return the first layers, with gradients for these parameters."""
        for parameter, variable in self.variables.items():
            variable.trainable = parameter in trainable
        return Learner(partial(self._estimate, depth), list(self.variables.values()))

    def _estimate(self, depth: int, _: Ops, weights: Sequence[Tensor], data: Tensor) -> Tensor:
        with substituted(self._network.parameters, weights):
            return self._network.estimate(data, depth)

    def _validator(self, depth: int) -> Callable[[], float] | None:
        if self._validation is None:
            return None
        data, signals = self._validation

        # NumPy scores a few sets sooner than the backend traces another graph.
        def validate() -> float:
            estimates = self._estimate(depth, None, self._learner.get_weights(), data)
            return float(np.mean(self._loss(signals, estimates)))

        return validate

    def _of(self, parameters: Sequence[Parameter]) -> list[keras.Variable]:
        return [self.variables[parameter] for parameter in parameters]
