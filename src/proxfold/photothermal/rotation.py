"""Fewer shots with the same information.

Block shrinkage commutes with any rotation of the shots, and so does every filter. Clipping at zero
does not.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from proxfold.core.cosine import cosine_basis


def rotate(modes: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """Rotate (shots, Q) into at most Q shots, exactly; and return the map back for signals."""
    if len(modes) <= modes.shape[1]:
        return keep(modes)
    basis, rotated = linalg.qr(np.asarray(modes, np.float32), mode="economic", check_finite=False)
    return rotated, lambda signal: basis @ signal


def keep(modes: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """Leave the shots as they are, in place of ``rotate`` for a method that clips."""
    return modes, lambda signal: signal


def principal_directions(modes: np.ndarray, directions: int) -> np.ndarray:
    """Return the (directions, shots) combinations that hold most of the data's energy."""
    _, vectors = np.linalg.eigh(modes.T @ modes)
    combinations = vectors[:, -directions:].T @ modes.T
    return combinations / np.linalg.norm(combinations, axis=1, keepdims=True)


def representative_shots(shots: int, directions: int) -> np.ndarray:
    """Return (directions, shots) combinations that stand for shots which differ only in noise.

    They hold the mean, and a few other directions that carry the noise energy of all the rest.
    These are mixed so that each looks like one shot, scaled, and may be clipped like one.
    """
    combinations = cosine_basis(directions, shots).copy()
    combinations[1:] *= np.sqrt((shots - 1) / max(directions - 1, 1))
    return cosine_basis(directions, directions).T @ combinations
