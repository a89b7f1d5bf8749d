"""The two ways to train an unfolded network, as stages for ``training.train``."""

from collections.abc import Iterator, Sequence

import keras
from keras import ops

from proxfold.core.backend import Tensor
from proxfold.learning.parameter import Parameter
from proxfold.learning.schedule import Joint, Layerwise, Schedule
from proxfold.learning.training import Stage, joint_stage
from proxfold.learning.unfolded import Unfolded


def half_squared_error(signal: Tensor, estimate: Tensor) -> Tensor:
    """Return the paper's loss, ½ Σₘ ‖x̂ᵐ − xᵐ‖², for each data set of a batch."""
    return ops.sum(ops.square(estimate - signal), axis=(-2, -1)) / 2


def stages_of(network: Unfolded, schedule: Schedule) -> Iterator[Stage]:
    """Yield the stages of either schedule."""
    if isinstance(schedule, Joint):
        _train_only(network, network.used_parameters(network.architecture.layers))
        yield joint_stage(network, schedule, half_squared_error)
    else:
        yield from _layer_by_layer(network, schedule)


def _layer_by_layer(network: Unfolded, schedule: Layerwise) -> Iterator[Stage]:
    """Algorithm 4: train each new layer alone, then refine all at each of the lower rates."""
    # An untied network's estimate at depth 0 is zero, with nothing to refine.
    for depth in range(0 if network.architecture.tied else 1, network.architecture.layers + 1):
        if own := network.own_parameters(depth):
            view = Truncated(network, depth, own, schedule.learning_rate)
            yield Stage(f"layer {depth}", view, schedule.steps, schedule.patience)
        view = Truncated(network, depth, network.used_parameters(depth), schedule.learning_rate)
        for factor in schedule.refinements:
            view.restart(schedule.learning_rate * factor)
            name = f"layer {depth}, refinement {factor:g}"
            yield Stage(name, view, schedule.steps, schedule.patience)


def _train_only(network: Unfolded, parameters: Sequence[Parameter]) -> None:
    for weight in network.weights:
        weight.trainable = False
    for parameter in parameters:
        parameter.multiple.trainable = True


class Truncated(keras.Model):
    """A network's first layers, compiled to train some of their parameters."""

    def __init__(
        self, network: Unfolded, depth: int, parameters: Sequence[Parameter], learning_rate: float
    ) -> None:
        super().__init__()
        self.network, self.depth, self.built = network, depth, True
        _train_only(network, parameters)
        self.compile(keras.optimizers.Adam(learning_rate), half_squared_error)

    def call(self, data: Tensor) -> Tensor:
        """Return the estimate at this depth."""
        return self.network.estimate(data, self.depth)

    def restart(self, learning_rate: float) -> None:
        """Make the optimiser a fresh Adam. A new object would have the step compiled again."""
        for variable in self.optimizer.variables:
            variable.assign(ops.zeros(variable.shape, variable.dtype))
        self.optimizer.learning_rate = learning_rate
