"""A user's signals, split and measured, and scoring any method on the test set."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from proxfold.base.arrays import read_array
from proxfold.base.errors import InputError
from proxfold.base.streams import stream
from proxfold.paper.nmse import Errors
from proxfold.paper.problems.config import Split

MAX_VALUES = 2**28
# An interval needs two signals.
_LEAST_IN_A_SET = 2


class Pairs(NamedTuple):
    """Data of shape (sets, M), and their signals, (sets, N)."""

    data: np.ndarray
    signals: np.ndarray


@dataclass(frozen=True)
class Sets:
    """The matrix, the noise's rms, the training signals, and the two sets with fixed noise."""

    matrix: np.ndarray
    noise: float
    training: np.ndarray
    validation: Pairs
    test: Pairs

    @classmethod
    def read(cls, operator: Path, signals: Path, split: Split, seed: int) -> Self:
        """Split a user's signals at random. The noise's level comes from the training set alone."""
        matrix, rows = _read(operator, "(M, N)"), _read(signals, "(sets, N)")
        if rows.shape[1] != matrix.shape[1]:
            hint = "; transpose one of them" * bool(set(rows.shape) & set(matrix.shape))
            raise InputError(
                f"{signals} has shape {rows.shape} and {operator} has {matrix.shape}, but they "
                f"must be (sets, N) and (M, N){hint}"
            )
        # A repeated signal could fall into two sets, and a zero one has no relative error.
        usable = np.unique(rows[rows.any(axis=1)], axis=0)
        if dropped := len(rows) - len(usable):
            logging.getLogger("proxfold").info("left out %d zero or repeated signals", dropped)
        shares = split.test_share, split.validation_share
        ends = np.cumsum([max(round(share * len(usable)), _LEAST_IN_A_SET) for share in shares])
        if len(usable) < ends[-1] + _LEAST_IN_A_SET:
            raise InputError(
                f"{signals}: {len(usable)} different signals that are not zero are too few to "
                "split into training, validation and test sets"
            )
        test, validation, training = np.split(stream(seed, "training").permutation(usable), ends)
        power = np.mean(np.abs(training @ matrix.T) ** 2, dtype=float)
        if not power:
            raise InputError(f"{operator}: maps every training signal to zero")
        noise = float(np.sqrt(power) * 10 ** (-split.snr_db / 20))
        return cls(
            matrix,
            noise,
            training,
            _measured(matrix, validation, noise, stream(seed, "validation")),
            _measured(matrix, test, noise, stream(seed, "test")),
        )

    def save(self, path: Path) -> None:
        """Write the sets to an ``.npz`` file."""
        np.savez(path, self.matrix, self.noise, self.training, *self.validation, *self.test)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what ``save`` wrote."""
        matrix, noise, training, *arrays = np.load(path).values()
        return cls(matrix, float(noise), training, Pairs(*arrays[:2]), Pairs(*arrays[2:]))

    def draw(self, rng: np.random.Generator, sets: int) -> Pairs:
        """Return some of the training signals, measured with fresh noise."""
        return _measured(self.matrix, rng.choice(self.training, sets), self.noise, rng)

    def score(self, method: str, layers: Sequence[int], estimates: Iterable[np.ndarray]) -> Errors:
        """Return the errors of one estimate of all test signals for each of these depths."""
        errors = [energies(estimate - self.test.signals) for estimate in estimates]
        return Errors(method, "signal", layers, np.array(errors), energies(self.test.signals))


def energies(signals: np.ndarray) -> np.ndarray:
    """Return each signal's sum of squares."""
    return np.square(np.abs(signals), dtype=float).sum(axis=-1)


def _read(path: Path, shape: str) -> np.ndarray:
    values = read_array(path)
    if values.ndim != 2 or not values.size or values.dtype.kind not in "biufc":
        raise InputError(
            f"{path}: holds {values.dtype} of shape {values.shape}, not numbers {shape}"
        )
    if values.size > MAX_VALUES:
        raise InputError(f"{path}: holds {values.size} values, and the limit is {MAX_VALUES}")
    if not np.isfinite(values).all():
        raise InputError(f"{path}: holds values that are not finite")
    return np.array(values, np.result_type(values.dtype.newbyteorder("="), np.float32))


def _measured(
    matrix: np.ndarray, signals: np.ndarray, noise: float, rng: np.random.Generator
) -> Pairs:
    clean = signals @ matrix.T
    unit = rng.standard_normal(clean.shape)
    if np.iscomplexobj(clean):
        unit = (unit + 1j * rng.standard_normal(clean.shape)) / np.sqrt(2)
    return Pairs(clean + (noise * unit).astype(clean.dtype), signals)
