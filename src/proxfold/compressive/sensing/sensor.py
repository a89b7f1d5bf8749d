"""Sensors: operators with orthonormal rows, to which any masks are reduced. And the Gaussian one.

Making the rows orthonormal is only a change of variables on y, so nothing measured is lost.
"""

import functools
import hashlib
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import linalg, sparse, special

from proxfold.compressive.sensing.bases import Basis

SPARE = 8
"""The last of every so many rows of a sensor are a fair sample to hold out."""

_LEVELS = 2**16
_UNIT = 1024


class Readout(NamedTuple):
    """How the readings of the masks become the values of a sensor's rows.

    Attributes:
        change: T, dense or sparse, of shape (rows, masks).
        back: Of shape (masks, rows): the readings that given values imply.
        energies: Each mask's sum of squares.
        paired: Only the differences of successive readings count, and not their sums.
    """

    change: Any
    back: Any
    energies: np.ndarray
    paired: bool = False

    @classmethod
    def direct(cls, rows: int) -> Self:
        """Return the readout of masks that are the rows already."""
        identity = sparse.eye_array(rows, dtype=np.float32, format="csr")
        return cls(identity, identity, np.ones(rows))

    def values(self, readings: np.ndarray) -> np.ndarray:
        """Map (..., masks) to (..., rows)."""
        return _along_last(self.change, readings)

    @property
    def redundant(self) -> int:
        """The number of readings that only repeat what the others tell."""
        return len(self.energies) // (1 + self.paired) - self.back.shape[1]

    def misfit(self, readings: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Return y − Ax, given the rows' values for x."""
        misfit = readings - _along_last(self.back, values)
        if self.paired:
            pairs = misfit.reshape(-1, 2)
            return (pairs - pairs.mean(axis=1, keepdims=True)).reshape(misfit.shape)
        return misfit

    def leftover(self, readings: np.ndarray) -> np.ndarray:
        """Return the part of the readings that no image explains, where masks are redundant."""
        return self.misfit(readings, self.values(readings))

    def noise_gains(self, variances: np.ndarray | None = None) -> np.ndarray:
        """Return the noise of each row, if the readings' noise has these variances, or 1."""
        variances = np.ones(len(self.energies)) if variances is None else variances
        return np.sqrt((self.change * self.change) @ variances)


@dataclass(frozen=True, eq=False)
class _Sensor(ABC):
    """A, which measures each block of an image. Whole-image masks have one block.

    Attributes:
        block: Its height and width.
        noise_gains: The noise of each row, over that of the readings.
        readout: From the readings to the rows' values.
    """

    block: tuple[int, int]
    noise_gains: np.ndarray
    readout: Readout

    @property
    def rows(self) -> int:
        """M, which counts only independent measurements."""
        return len(self.noise_gains)

    @property
    def pixels(self) -> int:
        """N."""
        return math.prod(self.block)

    @property
    def rate(self) -> float:
        """δ = M / N."""
        return self.rows / self.pixels

    @functools.cached_property
    def flat(self) -> np.ndarray:
        """The values of a block that is 1 everywhere."""
        return self.forward(np.ones((1, self.pixels), np.float32))[0]

    @property
    def measures_mean(self) -> bool:
        """Whether the values depend on a block's mean."""
        return bool(self.flat @ self.flat > 1e-8 * self.pixels)

    @abstractmethod
    def forward(self, blocks: np.ndarray) -> np.ndarray:
        """Map (blocks, N) to (blocks, M)."""

    @abstractmethod
    def adjoint(self, values: np.ndarray) -> np.ndarray:
        """Map (blocks, M) to (blocks, N)."""


@dataclass(frozen=True, eq=False)
class DenseSensor(_Sensor):
    """A sensor that holds its matrix.

    Attributes:
        matrix: Of shape (M, N).
        sha256: Of the integers that a Gaussian matrix was made from.
    """

    matrix: np.ndarray
    sha256: str = ""

    def forward(self, blocks: np.ndarray) -> np.ndarray:
        """Map (blocks, N) to (blocks, M)."""
        return blocks @ self.matrix.T

    def adjoint(self, values: np.ndarray) -> np.ndarray:
        """Map (blocks, M) to (blocks, N)."""
        return values @ self.matrix


@dataclass(frozen=True, eq=False)
class TransformSensor(_Sensor):
    """A sensor whose rows are some functions of a basis with a fast transform.

    Attributes:
        basis: Walsh's, Haar's or Fourier's.
        indices: Of the functions, each at most once.
    """

    basis: Basis
    indices: np.ndarray

    @functools.cached_property
    def matrix(self) -> np.ndarray:
        """The rows, for methods that need them."""
        return self.adjoint(np.eye(self.rows, dtype=np.float32))

    def forward(self, blocks: np.ndarray) -> np.ndarray:
        """Map (blocks, N) to (blocks, M)."""
        return self.basis.analyse(blocks)[:, self.indices]

    def adjoint(self, values: np.ndarray) -> np.ndarray:
        """Map (blocks, M) to (blocks, N)."""
        coefficients = np.zeros((len(values), self.pixels), values.dtype)
        coefficients[:, self.indices] = values
        return self.basis.synthesise(coefficients)


Sensor = DenseSensor | TransformSensor


def _along_last(matrix: Any, values: np.ndarray) -> np.ndarray:
    return (matrix @ values.reshape(-1, values.shape[-1]).T).T.reshape(*values.shape[:-1], -1)


def rows_at(rate: float, side: int) -> int:
    """Return M, the number of measurements of a block; at least one."""
    return max(1, round(rate * side**2))


def gaussian_integers(seed: int, rows: int, side: int) -> np.ndarray:
    """Return standard normal draws in whole 1024ths, of shape (rows, side²).

    The draws are bytes of SHAKE-256, which a standard fixes, looked up in a table of quantiles.
    Rounding the table removes what platforms may differ in. Fewer rows are a prefix of more.
    """
    source = hashlib.shake_256(f"proxfold gaussian {seed} {side}".encode())
    draws = np.frombuffer(source.digest(2 * rows * side**2), "<u2")
    quantiles = special.ndtri((np.arange(_LEVELS) + 0.5) / _LEVELS)
    return np.rint(_UNIT * quantiles).astype("<i2")[draws].reshape(rows, side**2)


@functools.lru_cache(maxsize=6)
def gaussian_sensor(seed: int, rows: int, side: int) -> DenseSensor:
    """Return the Gaussian rows after Gram–Schmidt, whose result is unique."""
    integers = gaussian_integers(seed, rows, side)
    raw = integers.astype(np.float64)
    # Sums of these products are exact in double precision, in whatever order they are taken.
    triangle = linalg.cholesky(raw @ raw.T, lower=True, check_finite=False)
    solved = linalg.blas.dtrsm(1.0, triangle, raw.T, side=1, lower=1, trans_a=1, overwrite_b=1)
    matrix = solved.T.astype(np.float32)
    matrix.flags.writeable = False
    checksum = hashlib.sha256(integers.tobytes()).hexdigest()
    return DenseSensor((side, side), np.ones(rows), Readout.direct(rows), matrix, checksum)
