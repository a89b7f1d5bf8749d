"""The two ways to train an unfolded network, as stages for ``training.train``."""

from collections.abc import Iterator, Sequence

import keras
from keras import ops

from proxfold.core.backend import Tensor
from proxfold.learning.adam import RestartableAdam
from proxfold.learning.parameter import Parameter
from proxfold.learning.schedule import Joint, Layerwise, Schedule
from proxfold.learning.training import Stage, joint_stage
from proxfold.learning.unfolded import Unfolded


def half_squared_error(signal: Tensor, estimate: Tensor) -> Tensor:
    """Return the paper's loss, ½ Σₘ ‖x̂ᵐ − xᵐ‖², for each data set of a batch."""
    return ops.sum(ops.square(estimate - signal), axis=(-2, -1)) / 2


def stages_of(network: Unfolded, schedule: Schedule, fuse: bool = False) -> Iterator[Stage]:
    """Yield the stages of either schedule. ``joint_stage`` explains ``fuse``."""
    if isinstance(schedule, Joint):
        _train_only(network, network.used_parameters(network.architecture.layers))
        yield joint_stage(network, schedule, half_squared_error, fuse=fuse)
    else:
        yield from _layer_by_layer(network, schedule)


def _layer_by_layer(network: Unfolded, schedule: Layerwise) -> Iterator[Stage]:
    """Algorithm 4: train each new layer alone, then refine all at each of the lower rates."""
    # An untied network's estimate at depth 0 is zero, with nothing to refine.
    for depth in range(0 if network.architecture.tied else 1, network.architecture.layers + 1):
        used = network.used_parameters(depth)
        view = Truncated(network, depth, used)
        plan = [(f"layer {depth}", own, 1.0)] if (own := network.own_parameters(depth)) else []
        plan += [(f"layer {depth}, refinement {f:g}", used, f) for f in schedule.refinements]
        for name, parameters, factor in plan:
            view.optimizer.restart(schedule.learning_rate * factor, _weights(parameters))
            yield Stage(name, view, schedule.steps, schedule.patience)


def _weights(parameters: Sequence[Parameter]) -> list[keras.Variable]:
    return [parameter.multiple for parameter in parameters]


def _train_only(network: Unfolded, parameters: Sequence[Parameter]) -> None:
    for weight in network.weights:
        weight.trainable = False
    for weight in _weights(parameters):
        weight.trainable = True


class Truncated(keras.Model):
    """A network's first layers, compiled once for all the stages at their depth."""

    def __init__(self, network: Unfolded, depth: int, parameters: Sequence[Parameter]) -> None:
        super().__init__()
        self.network, self.depth, self.built = network, depth, True
        _train_only(network, parameters)
        self.compile(RestartableAdam(self.trainable_weights), half_squared_error)

    def call(self, data: Tensor) -> Tensor:
        """Return the estimate at this depth."""
        return self.network.estimate(data, self.depth)
