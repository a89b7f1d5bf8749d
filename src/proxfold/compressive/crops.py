"""Random crops of photographs, for training."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from proxfold.base.errors import InputError


class Crops:
    """Draws square crops from grey images at several scales, turned and mirrored at random.

    Args:
        images: Each of shape (height, width), with values from 0 to 1.
        side: Of a crop, in pixels.
        scales: Factors by which each image is also reduced.
    """

    def __init__(self, images: Sequence[np.ndarray], side: int, scales: Sequence[float]) -> None:
        reduced = (_reduced(image, scale) for image in images for scale in scales)
        self._images = [image for image in reduced if min(image.shape) >= side]
        if not self._images:
            raise InputError(f"no training photograph has at least {side} × {side} pixels")
        self._side = side
        # Weighting by detail keeps skies and blurred backgrounds from filling the batches.
        weights = np.array([np.sqrt(image.size * detail(image)) for image in self._images]) + 1e-9
        self._shares = weights / weights.sum()

    def draw(self, random: np.random.Generator, count: int) -> np.ndarray:
        """Return crops of shape (count, side, side)."""
        crops = np.empty((count, self._side, self._side), np.float32)
        choices = random.choice(len(self._images), count, p=self._shares)
        for crop, choice in zip(crops, choices, strict=True):
            image = self._images[choice]
            top, left = random.integers(np.array(image.shape) - self._side + 1)
            part = np.rot90(image[top : top + self._side, left : left + self._side], top + left)
            crop[:] = part.T if random.random() < 0.5 else part
        return crops


def detail(images: np.ndarray) -> np.ndarray:
    """Return the root mean square difference between neighbouring pixels of each image."""
    squares = (np.square(np.diff(images, axis=axis)).mean(axis=(-2, -1)) for axis in (-2, -1))
    return np.sqrt(sum(squares) / 2)


def _reduced(image: np.ndarray, scale: float) -> np.ndarray:
    height, width = (max(1, round(side * scale)) for side in image.shape)
    picture = Image.fromarray(image.astype(np.float32))
    return np.asarray(picture.resize((width, height), Image.Resampling.LANCZOS))
