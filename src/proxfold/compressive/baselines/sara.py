"""Tiled SARA (Carrillo et al., 2013): reweighted ℓ₁ analysis over eight bases, block by block.

    minimise ‖WΨᵀx‖₁ subject to ‖y − Ax‖ ≤ ε and x ≥ 0

Each round solves this by the primal-dual method of Chambolle and Pock, starting where the round
before it ended, and then sets W = γ / (γ + |Ψᵀx|).
"""

import functools
from typing import NamedTuple

import numpy as np

from proxfold.compressive.methods import Sara
from proxfold.compressive.sensing.blocks import BlockSensing
from proxfold.compressive.sensing.chunks import in_chunks
from proxfold.core.backend import Tensor, array, compiled, ops, tensor
from proxfold.core.wavelet_frame import WaveletFrame

_RELAXATION = 1.8
_POSITIVITY_SHARE = 0.1
"""Of the dual step. Few pixels touch zero, so the wavelets get most of it."""


class State(NamedTuple):
    """The blocks, and the dual variables of the penalty and of x ≥ 0, times the primal step."""

    blocks: Tensor
    penalty: Tensor
    positivity: Tensor


class WeightedProblem:
    """SARA's inner problem, for blocks of one size."""

    def __init__(self, side: int, levels: int) -> None:
        self.frame = WaveletFrame((side, side), levels)
        self.analyse = compiled(self.frame.analyse, fuse=True)
        self._descend = compiled(self._descent, fuse=True)
        self._ascend = compiled(self._ascent, fuse=True)
        self._project = compiled(_onto_ball)

    def start(self, blocks: Tensor) -> State:
        """Return a state at these blocks."""
        return State(blocks, ops.zeros_like(self.analyse(blocks)), ops.zeros_like(blocks))

    def solve(
        self,
        data: tuple[BlockSensing, Tensor, Tensor],
        bounds: Tensor,
        state: State,
        steps: int,
        tolerance: float = 0,
    ) -> State:
        """Take steps towards the solution.

        Args:
            data: A, y and ε.
            bounds: W times the primal step, which changes only the speed of convergence.
            state: Where to start.
            steps: The most.
            tolerance: Stop once ten steps change the blocks by less than this share.
        """
        earlier = state
        for step in range(1, steps + 1):
            state = self._ascend(state, self._project(*data, self._descend(state)), bounds)
            if step % 10 == 0:
                if _settled(earlier, state, tolerance):
                    break
                earlier = state
        return state._replace(blocks=self._project(*data, state.blocks))

    def _descent(self, state: State) -> Tensor:
        return state.blocks - self.frame.synthesise(state.penalty) - state.positivity

    def _ascent(self, state: State, feasible: Tensor, bounds: Tensor) -> State:
        ahead = 2 * feasible - state.blocks
        penalty = state.penalty + (1 - _POSITIVITY_SHARE) * self.frame.analyse(ahead)
        positivity = state.positivity + _POSITIVITY_SHARE * ahead
        target = (
            feasible,
            ops.minimum(ops.maximum(penalty, -bounds), bounds),
            -ops.relu(-positivity),
        )
        return State(*(a + _RELAXATION * (b - a) for a, b in zip(state, target, strict=True)))


def _settled(before: State, after: State, tolerance: float) -> bool:
    old, new = array(before.blocks), array(after.blocks)
    return bool(np.linalg.norm(new - old) < tolerance * np.linalg.norm(new))


def _onto_ball(sensing: BlockSensing, values: Tensor, radius: Tensor, blocks: Tensor) -> Tensor:
    residual = values - sensing.forward(blocks)
    length = ops.sqrt(ops.sum(ops.square(residual), axis=1, keepdims=True) + 1e-20)
    return blocks + sensing.adjoint(residual * ops.relu(1 - radius / length))


_problem = functools.cache(WeightedProblem)


def sara(
    matrix: np.ndarray, values: np.ndarray, start: np.ndarray, noise: float, settings: Sara
) -> np.ndarray:
    """Recover blocks, of shape (blocks, N), from y with noise of the given standard deviation."""
    rows, pixels = matrix.shape
    problem = _problem(round(pixels**0.5), settings.levels)
    sensing = BlockSensing(tensor(matrix), tensor(matrix.T))
    # Two standard deviations above the mean of ‖n‖², as its authors choose.
    radius = tensor(noise * np.sqrt(rows + 2 * np.sqrt(2 * rows)))
    floor = max(settings.floor, noise * np.sqrt(rows / pixels))

    def solve(y: Tensor, blocks: Tensor) -> Tensor:
        state = problem.start(blocks)
        weights = ops.ones_like(state.penalty)
        for finished in range(settings.rounds):
            if finished:
                coefficients = problem.analyse(state.blocks)
                spread = ops.std(coefficients, axis=(0, 1, 3), keepdims=True)
                gamma = ops.maximum(spread * 0.1 ** (finished - 1), floor)
                weights = gamma / (gamma + ops.abs(coefficients))
            bounds, before, tolerance = settings.step * weights, state, settings.tolerance
            state = problem.solve(
                (sensing, y, radius), bounds, state, settings.iterations, tolerance
            )
            if finished and _settled(before, state, tolerance):
                break
        return state.blocks

    return in_chunks(solve, values, start)
