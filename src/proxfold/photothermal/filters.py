"""S and B as convolutions: one learned gain for each cosine mode."""

from collections.abc import Callable

import numpy as np
from keras import ops

from proxfold.core.backend import Tensor, tensor
from proxfold.core.cosine import cosine_basis
from proxfold.core.operators import times_matrix
from proxfold.learning.parameter import Parameter
from proxfold.learning.unfolded import Descent


class Cosines:
    """The transform to and from the lowest modes, shared by all layers."""

    def __init__(self, modes: int, columns: int) -> None:
        basis = cosine_basis(modes, columns)
        self.modes, self.columns = modes, columns
        self._basis, self._transposed = tensor(basis), tensor(basis.T)

    def analyse(self, signal: Tensor) -> Tensor:
        """Map (..., columns) to (..., modes)."""
        return times_matrix(signal, self._transposed)

    def synthesise(self, modes: Tensor) -> Tensor:
        """Map the lowest few or all of the modes to (..., columns)."""
        return times_matrix(modes, self._basis[: modes.shape[-1]])


class FilterDescent(Descent):
    """S ∗ x + B ∗ y, with B in the data's Q modes and S = s E + a correction in the lowest R.

    Args:
        cosines: Sets R, which is at least Q.
        gains: Φ, with shape (Q,).
        start: The initial B. S starts as E − B ∗ Φ.
        conditioned: Learn B in units of its size, and S as what it adds to s E − B ∗ Φ. The filters
            are as free as without, but a change of B no longer upsets the balance of the two.
    """

    def __init__(
        self, cosines: Cosines, gains: np.ndarray, start: np.ndarray, conditioned: bool
    ) -> None:
        super().__init__()
        self.cosines, self._unused = cosines, cosines.modes - len(gains)
        self.coupling = tensor(gains * conditioned)
        import os

        unit = (
            np.maximum(start, float(os.environ.get("BU", 0.3)) * start.max())
            if conditioned
            else 1.0
        )
        self.b = Parameter(start, unit)
        self.correction = Parameter(
            np.pad((conditioned - 1) * start * gains, (0, self._unused)),
            float(os.environ.get("SU", 1)) if conditioned else 1.0,
        )
        self.identity = Parameter(1.0, float(os.environ.get("IU", 1)))
        self.built = True

    def start(self, data: Tensor) -> Tensor:
        """Return B ∗ y."""
        return self.cosines.synthesise(self.b.value * data)

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x ↦ S ∗ x + B ∗ y, for which one pair of transforms is enough."""
        offset = self._padded(self.b.value * data)
        correction = self.correction.value - self._padded(self.b.value * self.coupling)
        cosines, identity = self.cosines, self.identity.value
        return lambda x: identity * x + cosines.synthesise(correction * cosines.analyse(x) + offset)

    def _padded(self, modes: Tensor) -> Tensor:
        return ops.pad(modes, [(0, 0)] * (len(modes.shape) - 1) + [(0, self._unused)])

    @property
    def start_parameters(self) -> list[Parameter]:
        """The gains of B."""
        return [self.b]

    @property
    def parameters(self) -> list[Parameter]:
        """The gains of B and S. Where S is free in every mode, s would be one too many."""
        partial = self.cosines.modes < self.cosines.columns
        return [self.b, self.correction, *[self.identity] * partial]
