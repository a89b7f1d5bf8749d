"""FISTA's extrapolation weights (Beck and Teboulle, 2009)."""

import math

import numpy as np


def fista_momenta(steps: int) -> np.ndarray:
    """Return α for each step: 0, 0, 0.28, 0.43 and so on.

    With t₁ = 1 and tᵢ₊₁ = (1 + √(1 + 4tᵢ²)) / 2, step i + 1 extrapolates by (tᵢ − 1) / tᵢ₊₁.
    """
    momenta = np.zeros(steps, np.float32)
    t = 1.0
    for step in range(1, steps):
        following = (1 + math.sqrt(1 + 4 * t * t)) / 2
        momenta[step] = (t - 1) / following
        t = following
    return momenta
