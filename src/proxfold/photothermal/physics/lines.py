"""Sharp laser lines on a row of pixels."""

import numpy as np


def light_of_lines(shots: np.ndarray, edges: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Return the share of each pixel that is lit, summed over the lines, as (shots, columns).

    Args:
        shots: The shot that each line belongs to, (lines,).
        edges: Each line's left and right edge in pixels, (lines, 2). They may lie off the plate.
        shape: Of the result.
    """
    left, right = np.clip(edges, 0, shape[1]).T[..., None]
    # A line covers only these few pixels.
    first = np.floor(left).astype(int)
    columns = first + np.arange(int(np.ceil(right - first).max(initial=0)))
    covered = np.maximum(np.minimum(right, columns + 1) - np.maximum(left, columns), 0)
    places = shots[:, None] * shape[1] + np.minimum(columns, shape[1] - 1)
    return np.bincount(places.ravel(), covered.ravel(), shape[0] * shape[1]).reshape(shape)
