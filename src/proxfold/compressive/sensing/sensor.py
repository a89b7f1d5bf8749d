"""Sensing matrices with orthonormal rows: the Gaussian one, and a user's own."""

import functools
import hashlib
from dataclasses import dataclass

import numpy as np
from scipy import linalg, special

from proxfold.base.errors import InputError

_LEVELS = 2**16
_UNIT = 1024


@dataclass(frozen=True, eq=False)
class Sensor:
    """What measures a block. Making its rows orthonormal is only a change of variables on y.

    Attributes:
        matrix: A, of shape (M, N), with orthonormal rows.
        noise_gains: The factor by which that change scales the noise of each row.
        change: T, which turns a user's y into measurements of A; None where y is that already.
        sha256: Of the integers that a Gaussian matrix was made from.
    """

    matrix: np.ndarray
    noise_gains: np.ndarray
    change: np.ndarray | None = None
    sha256: str = ""

    @property
    def side(self) -> int:
        """Of a block."""
        return round(self.matrix.shape[1] ** 0.5)

    @property
    def rate(self) -> float:
        """δ = M / N."""
        return self.matrix.shape[0] / self.matrix.shape[1]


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
def gaussian_sensor(seed: int, rows: int, side: int) -> Sensor:
    """Return the Gaussian rows after Gram–Schmidt, whose result is unique."""
    integers = gaussian_integers(seed, rows, side)
    raw = integers.astype(np.float64)
    # Sums of these products are exact in double precision, in whatever order they are taken.
    triangle = linalg.cholesky(raw @ raw.T, lower=True, check_finite=False)
    solved = linalg.blas.dtrsm(1.0, triangle, raw.T, side=1, lower=1, trans_a=1, overwrite_b=1)
    matrix = solved.T.astype(np.float32)
    matrix.flags.writeable = False
    return Sensor(matrix, np.ones(rows), sha256=hashlib.sha256(integers.tobytes()).hexdigest())


def own_sensor(matrix: np.ndarray) -> Sensor:
    """Return the sensor with the same row space as any matrix.

    The rows of T are orthogonal, so white noise in y stays uncorrelated in Ty. Directions that the
    matrix barely sees, such as that of a repeated row, are dropped.
    """
    raw = matrix.astype(np.float64)
    powers, directions = linalg.eigh(raw @ raw.T, driver="evd")
    kept = powers > 1e-9 * powers[-1]
    if not kept.any():
        raise InputError("the matrix holds only zeros")
    gains = powers[kept] ** -0.5
    change = (directions[:, kept] * gains).T
    return Sensor((change @ raw).astype(np.float32), gains, change)
