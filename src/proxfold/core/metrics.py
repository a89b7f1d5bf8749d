"""The normalised mean square error over many test sets, and its uncertainty."""

from dataclasses import dataclass

import numpy as np
from scipy import special

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Interval:
    """An estimate between its 95% limits; arrays if there is one for each iterate."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def in_db(self) -> str:
        """Return a single estimate in decibels as text."""
        return f"{self.value:.2f} dB ({self.low:.2f} to {self.high:.2f})"


def decibels(ratio: np.ndarray) -> np.ndarray:
    """Return 10 log₁₀ of a ratio of energies."""
    return 10 * np.log10(ratio)


def pooled_db(errors: np.ndarray, energies: np.ndarray) -> Interval:
    """Return total squared error over total energy, in dB, with the test sets on the last axis.

    The interval is Student's, by the delta method on the logarithm of the ratio. Another method's
    errors in place of the energies give the paired gain over that method.
    """
    error, energy = errors.mean(-1, keepdims=True), energies.mean(-1, keepdims=True)
    influences = 10 / np.log(10) * (errors / error - energies / energy)
    return mean_of(decibels(error / energy) + influences)


def mean_of(values: np.ndarray) -> Interval:
    """Return the mean over the last axis, with Student's interval."""
    mean, count = values.mean(-1), values.shape[-1]
    # scipy.stats would take half a second to import, in every job.
    margin = special.stdtrit(count - 1, (1 + CONFIDENCE) / 2) * values.std(-1, ddof=1) / count**0.5
    return Interval(mean, mean - margin, mean + margin)


def spread_of(values: np.ndarray) -> Interval:
    """Return the mean over the last axis, and the range that holds 95% of the values."""
    low, high = np.quantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=-1)
    return Interval(values.mean(-1), low, high)
