"""What comes in over an image's edges, and so says nothing about the absorption within."""

import numpy as np

from proxfold.core.cosine import cosine_basis
from proxfold.photothermal.known_light.area_modes import AreaMeasurement

# Heat from outside is left in where it stays below this share of the assumed noise.
_HARMLESS = 0.5
_DARK = 0.05


class Rim:
    """Removes from whitened modes all that may have come from outside.

    A shifted pattern brings unknown light onto the outermost pixels. Where an edge cuts through
    the plate, unknown heat crosses it too.

    Args:
        measurement: Knows the edges.
        weights: Of the modes, in units in which the heat has unit variance in each.
        light: (shots, rows or 1, columns), nowhere above 1.
    """

    def __init__(
        self, measurement: AreaMeasurement, weights: np.ndarray, light: np.ndarray
    ) -> None:
        self._shape, self._passed = measurement.shape, weights * measurement.gains
        # The projections along the two axes nearly commute, and repeating them makes up the rest.
        self._bases, self._rounds = [], 3 if np.any(measurement.cuts) else 1
        for axis in (0, 1):
            weight, passed = (np.moveaxis(x, axis, 1)[..., None] for x in (weights, self._passed))
            order = np.arange(weight.shape[1])[:, None]
            outermost = passed * np.where(order, 1, 0.5**0.5)
            outermost /= np.linalg.norm(outermost, axis=1, keepdims=True)
            shapes = []
            for end, sign, cut in zip((0, -1), (1, -1), measurement.cuts[axis], strict=True):
                moves = light.shape[1 + axis] > 1 and light.take(end, 1 + axis).max() > _DARK
                shapes.append(moves * outermost * sign**order)
                if cut:
                    shapes.append(weight * measurement.crossing[axis] * sign**order)
            vectors, sizes, _ = np.linalg.svd(np.concatenate(shapes, axis=2), full_matrices=False)
            # A narrow image has too few modes to spare any for its rim.
            removed = (sizes > _HARMLESS) & (np.arange(sizes.shape[1]) < len(order) - 2)
            bases = (vectors * removed[:, None])[..., removed.any(axis=0)]
            self._bases.append(bases.astype(np.float32))

    def forward(self, modes: np.ndarray) -> np.ndarray:
        """Return what is left of (shots, down, across)."""
        return self._projected(modes, (0, 1))

    def adjoint(self, modes: np.ndarray) -> np.ndarray:
        """Apply the same projections in the opposite order."""
        return self._projected(modes, (1, 0))

    def _projected(self, modes: np.ndarray, axes: tuple[int, int]) -> np.ndarray:
        for axis in axes * self._rounds:
            lines, basis = np.moveaxis(modes, 2 - axis, 0), self._bases[axis]
            modes = np.moveaxis(lines - lines @ basis @ basis.mT, 0, 2 - axis)
        return modes

    def kept_share(self) -> np.ndarray:
        """Return how much of the evidence on each pixel's heat is left, (rows, columns)."""
        shares = []
        for axis, pixels in enumerate(self._shape):
            passed, basis = np.moveaxis(self._passed, axis, 1), self._bases[axis]
            cosines = cosine_basis(passed.shape[1], pixels)
            lost = (((basis * passed[..., None]).mT @ cosines) ** 2).sum(axis=(0, 1))
            shares.append(np.maximum(1 - lost / ((passed**2).sum(axis=0) @ cosines**2), 0))
        return np.outer(*shares)
