"""What a fit may leave unexplained: the camera's noise, and errors in the light itself.

An error in the light passes through the plate as the heat does. So a mode of gain g has the
variance σ² + ε²g², where σ is the noise and ε the error in one mode of the absorbed heat.
"""

import numpy as np

# No light is known better than this share of the heat that it leaves in a mode.
_LEAST_ERROR = 3e-4
_CANDIDATES = np.geomspace(_LEAST_ERROR, 3, 40)
# Shots that are much alike share most of their heat, and this part counts as each one's own.
_OWN_SHARE = 0.05
_GAIN_ERROR, _MILD, _COARSE = 0.05, 0.01, 5


def heat_level(data: np.ndarray, gains: np.ndarray) -> float:
    """Return the rms heat in the modes that pass well. The data are (shots, modes)."""
    return float(np.sqrt(np.mean(data**2) / np.mean(gains**2)))


def light_error(residual: np.ndarray, gains: np.ndarray, noise: float) -> float:
    """Return the likeliest ε for a residual, (shots, modes), in units of ``heat_level``."""
    variances = noise**2 + (_CANDIDATES[:, None] * gains) ** 2
    costs = (np.log(variances) + np.mean(residual**2, axis=0) / variances).sum(axis=1)
    return float(_CANDIDATES[costs.argmin()])


def shot_weights(whitened: np.ndarray, least: float = 1.0) -> np.ndarray:
    """Return a factor for each shot, which lowers the say of those that fit worse than the rest."""
    spreads = np.sqrt(np.mean(whitened**2, axis=1))
    return 1 / np.maximum(spreads / max(float(np.median(spreads)), least), 1)


def misfits(
    data: np.ndarray, residual: np.ndarray, gains: np.ndarray, numbers: np.ndarray, noise: float
) -> np.ndarray:
    """Return the share of each shot's own heat that is left unexplained beyond the noise.

    The data and the residual are (shots, modes), in units of ``heat_level``. They are compared
    after a mild deblurring, which does not depend on how well the fit went. The wave numbers
    are in radians to the heat's spread: fine detail is left out, since no light is known there.
    """
    weights = (numbers <= _COARSE) * gains / (gains**2 + max(5 * noise, _MILD) ** 2)
    data, variances = weights * data, (weights * noise) ** 2
    excess = ((weights * residual) ** 2).sum(1) - variances.sum() - 5 * np.linalg.norm(variances)
    own = ((data - data.mean(axis=0)) ** 2).sum(axis=1) + _OWN_SHARE * (data**2).sum(axis=1)
    return np.sqrt(np.maximum(excess, 0) / np.maximum(own, np.median(own) + own.mean() / 100))


def gain_shapes(gains: np.ndarray) -> np.ndarray:
    """Return smooth changes of the log gains, as a wrong diffusivity or a lens makes them.

    There are three, each of the size that is to be expected, in front of the gains' own shape.
    """
    depth = np.log(gains.max() / gains)
    reach = depth / max(depth.max(), 1e-9)
    return _GAIN_ERROR * np.stack([depth, depth * (reach - 0.5), np.sqrt(depth) / 2])
