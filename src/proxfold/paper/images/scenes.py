"""Simulated scenes for which a prior of photographs is wrong."""

import numpy as np


def stars(random: np.random.Generator, side: int) -> np.ndarray:
    """Return a black sky in which 1% of the pixels are stars, from a fifth of white up."""
    sky = np.zeros(side * side, np.float32)
    lit = random.choice(len(sky), len(sky) // 100, replace=False)
    sky[lit] = random.uniform(0.2, 1, len(lit))
    return sky.reshape(side, side)


def binary_code(random: np.random.Generator, side: int) -> np.ndarray:
    """Return random black and white cells, 4 pixels a side."""
    return random.integers(2, size=(side // 4, side // 4)).repeat(4, 0).repeat(4, 1).astype("f")
