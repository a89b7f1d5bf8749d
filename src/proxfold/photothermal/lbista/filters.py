"""S and B as convolutions, learned as gains on the cosine modes."""

import functools
from collections.abc import Callable

import numpy as np

from proxfold.core.cosine import cosine_basis
from proxfold.core.ops import Constant, Tensor, ops_for, times_matrix
from proxfold.learning.parameter import Parameter

_KNOTS = 16


class Cosines:
    """The transform to and from the lowest R modes, shared by all layers.

    Args:
        modes: R.
        columns: Of the camera, which set the modes' scale.
        cells: The signal's values are the means over this many equal stretches of the columns.
    """

    def __init__(self, modes: int, columns: int, cells: int) -> None:
        basis, scale = cosine_basis(modes, cells), (columns / cells) ** 0.5
        self.modes = modes
        self._basis, self._transposed = Constant(basis / scale), Constant(basis.T * scale)

    def synthesise(self, modes: Tensor) -> Tensor:
        """Map R or fewer modes to (..., cells)."""
        return times_matrix(modes, self._basis.like(modes)[: modes.shape[-1]])

    def filtered(self, signal: Tensor, gains: Tensor, offset: Tensor) -> Tensor:
        """Multiply a signal's R modes by gains and add an offset, in one pair of transforms."""
        return self.synthesise(gains * times_matrix(signal, self._transposed) + offset)

    def padded(self, modes: Tensor) -> Tensor:
        """Fill the last axis up to R modes with zeros."""
        widths = [(0, 0)] * (len(modes.shape) - 1) + [(0, self.modes - modes.shape[-1])]
        return ops_for(modes).pad(modes, widths)


class FreeFilters:
    """S ∗ x + B ∗ y as in the paper: a free gain for each mode, from B = 2γΦ and S = E − B ∗ Φ.

    Args:
        cosines: S leaves the modes above its R as they are.
        gains: Φ in the data's Q ≤ R modes.
        step: 2γ.
    """

    def __init__(self, cosines: Cosines, gains: np.ndarray, step: float) -> None:
        self.cosines = cosines
        self.b = Parameter(step * gains)
        self.s = Parameter(1 - np.pad(step * gains**2, (0, cosines.modes - len(gains))))
        self.start_parameters, self.parameters = [self.b], [self.b, self.s]

    def start(self, data: Tensor) -> Tensor:
        """Return B ∗ y."""
        return self.cosines.synthesise(self.b.value * data)

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x ↦ S ∗ x + B ∗ y."""
        offset, change = self.cosines.padded(self.b.value * data), self.s.value - 1
        return lambda x: x + self.cosines.filtered(x, change, offset)


class SmoothFilters:
    """s x + B ∗ (y − Φ ∗ x) + D ∗ x, so that S = s E − B ∗ Φ + D. It trains many times faster.

    A change of B does not upset its balance with S. And the gains of B and D are linear between
    knots: a kernel much shorter than the plate has smooth gains, and fewer parameters get less
    noisy gradients.

    Args:
        cosines: D acts on its R modes.
        gains: Φ in the data's Q ≤ R modes.
        start: The initial B.
        gain_limit: On the size of S in each of the R modes.
    """

    def __init__(
        self, cosines: Cosines, gains: np.ndarray, start: np.ndarray, gain_limit: float | None
    ) -> None:
        self.cosines, self._gain_limit = cosines, gain_limit
        knots = np.linspace(0, len(gains) - 1, min(_KNOTS, len(gains)))
        self._gains, self._b_hats = gains.astype(np.float32), _hats(tuple(knots))
        start = np.interp(knots, np.arange(len(start)), start)
        self.b = Parameter(start, unit=np.maximum(start, 0.3 * start.max()))
        # The knots of D thin out towards the high modes, which the data do not reach.
        count = min(round(_KNOTS * np.sqrt(cosines.modes / len(gains))), cosines.modes)
        self._d_hats = _hats(tuple((cosines.modes - 1) * np.linspace(0, 1, count) ** 1.5))
        self.d = Parameter(np.zeros(count), unit=2.0)
        self.identity = Parameter(1.0, unit=0.3)
        self.start_parameters, self.parameters = [self.b], [self.b, self.d, self.identity]

    def start(self, data: Tensor) -> Tensor:
        """Return B ∗ y."""
        return self.cosines.synthesise(times_matrix(self.b.value, self._b_hats) * data)

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x ↦ S ∗ x + B ∗ y."""
        cosines, b = self.cosines, times_matrix(self.b.value, self._b_hats)
        change = times_matrix(self.d.value, self._d_hats) - cosines.padded(b * self._gains)
        offset, identity = cosines.padded(b * data), self.identity.value
        if limit := self._gain_limit:
            change = ops_for(change).clip(identity + change, -limit, limit) - identity
        return lambda x: identity * x + cosines.filtered(x, change, offset)


@functools.lru_cache(maxsize=4)
def _hats(knots: tuple[float, ...]) -> np.ndarray:
    """Return the (knots, modes) matrix that interpolates from the first knot to the last."""
    modes = np.arange(round(knots[-1]) + 1)
    return np.array([np.interp(modes, knots, row) for row in np.eye(len(knots))], np.float32)
