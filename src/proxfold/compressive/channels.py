"""Orthogonal changes of an image's channels, into components of which most hold little detail."""

import numpy as np

MOST_COLOURS = 4
"""More channels than this are the bands of a spectrum."""

STRONG = 8
"""So many components of a spectrum get the chosen method, and the others the linear estimate."""

_OPPONENT = np.array([[1, 1, 1], [1, 0, -1], [1, -2, 1]]) / np.sqrt([[3], [2], [6]])


def components(values: np.ndarray) -> np.ndarray:
    """Return rows that mix the channels of values of shape (channels, blocks, M).

    Colour becomes brightness and two differences. A spectrum becomes its principal components, the
    strongest first, whose image is then not negative.
    """
    if len(values) <= MOST_COLOURS:
        rows = np.eye(len(values))
        if len(values) >= 3:
            rows[:3, :3] = _OPPONENT
        return rows
    flat = values.reshape(len(values), -1).astype(np.float64)
    rows = np.linalg.eigh(flat @ flat.T)[1].T[::-1]
    return rows * np.where(rows.sum(axis=1, keepdims=True) < 0, -1, 1)


def faint_mixture(rows: np.ndarray) -> np.ndarray:
    """Return a mixture of channels that holds little of the image, in which noise shows best."""
    if len(rows) <= MOST_COLOURS:
        return rows[min(len(rows) - 1, 2)]
    faint = rows[min(STRONG, len(rows) // 2) :]
    return faint.sum(axis=0) / np.sqrt(len(faint))


def above_noise(rows: np.ndarray, values: np.ndarray, noise: float) -> np.ndarray:
    """Return the spectrum's components that noise alone would not give (Marchenko and Pastur)."""
    if len(rows) <= MOST_COLOURS:
        return rows
    lengths = np.linalg.norm(rows @ values.reshape(len(values), -1), axis=1)
    edge = 1.05 * noise * (np.sqrt(len(values)) + np.sqrt(values[0].size))
    return rows[: max(np.count_nonzero(lengths > max(edge, 1e-6 * lengths[0])), 1)]
