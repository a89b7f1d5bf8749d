"""Simulated scenes for which a prior of photographs is wrong, and selections of masks."""

import numpy as np

SELECTIONS = ("low", "mixed")


def stars(random: np.random.Generator, side: int) -> np.ndarray:
    """Return a black sky in which 1% of the pixels are stars, from a fifth of white up."""
    sky = np.zeros(side * side, np.float32)
    lit = random.choice(len(sky), len(sky) // 100, replace=False)
    sky[lit] = random.uniform(0.2, 1, len(lit))
    return sky.reshape(side, side)


def binary_code(random: np.random.Generator, side: int) -> np.ndarray:
    """Return random black and white cells, 4 pixels a side."""
    return random.integers(2, size=(side // 4, side // 4)).repeat(4, 0).repeat(4, 1).astype("f")


def selected(
    order: np.ndarray, selection: str, rate: float, random: np.random.Generator
) -> np.ndarray:
    """Return the first of some masks, or for ``mixed`` a quarter so and the rest at random."""
    count = round(rate * len(order))
    fixed = count // 4 if selection == "mixed" else count
    return np.append(order[:fixed], random.permutation(order[fixed:])[: count - fixed])


def psnr_db(truth: np.ndarray, image: np.ndarray, peak: float = 1.0) -> float:
    """Return the peak signal-to-noise ratio of floats, which are not clipped."""
    return float(10 * np.log10(peak**2 / np.mean(np.square(image - truth, dtype=float))))
