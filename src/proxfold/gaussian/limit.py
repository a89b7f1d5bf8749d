"""The best that any method could do on average."""

import numpy as np

from proxfold.gaussian.problem import Draws


def known_support_estimates(matrix: np.ndarray, draws: Draws, noise: float) -> np.ndarray:
    """Return the posterior mean of each signal, given which of its blocks are active."""
    estimates = np.zeros_like(draws.signals)
    for estimate, signal, data in zip(estimates, *draws, strict=True):
        active = np.broadcast_to(signal.any(axis=0), signal.shape)
        columns = matrix[:, active].astype(float)
        covariance = columns @ columns.T + noise**2 * np.eye(len(matrix))
        estimate[active] = columns.T @ np.linalg.solve(covariance, data)
    return estimates
