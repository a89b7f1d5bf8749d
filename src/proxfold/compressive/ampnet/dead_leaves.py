"""Synthetic scenes of overlapping shapes, which add edges and stripes to a few photographs."""

import numpy as np
from scipy import ndimage

from proxfold.compressive.crops import Crops

SIDE = 128
PATCH = 128
"""The side of the photographic crops that fill the shapes, which are drawn at twice the size."""


def dead_leaves(random: np.random.Generator, photographs: Crops) -> np.ndarray:
    """Return a scene of shape (SIDE, SIDE): shapes of many sizes, each hiding those below."""
    size = 2 * SIDE  # Drawn large and then reduced, so that edges are not jagged.
    scene = _filling(random, photographs, size, size)
    radii = 6 * np.exp(random.exponential(0.9, random.integers(8, 90)))
    for radius in np.sort(np.minimum(radii, size / 2))[::-1]:
        centre = random.uniform(0, size, 2)
        low, high = (np.clip(centre + sign * 2 * radius, 0, size).astype(int) for sign in (-1, 1))
        region = scene[low[0] : high[0], low[1] : high[1]]
        along, across = _axes(random, region.shape, centre - low)
        along, across = along / radius, across / radius * np.exp(random.exponential(0.7))
        across += random.normal(0, 0.5) * along**2
        round_shape = random.random() < 0.5
        inside = (np.hypot(along, across) if round_shape else np.fmax(abs(along), abs(across))) < 1
        region[inside] = _filling(random, photographs, *region.shape)[inside]
    blurred = ndimage.gaussian_filter(scene, random.uniform(0.7, 1.9))[::2, ::2]
    return blurred + random.normal(0, random.uniform(0, 0.008), blurred.shape).astype(np.float32)


def _filling(random: np.random.Generator, photographs: Crops, *shape: int) -> np.ndarray:
    """Return a shaded surface, with a faint photograph and sometimes bent stripes on it."""
    along, across = _axes(random, shape, np.array(shape) / 2)
    (photograph,) = photographs.draw(random, 1)
    texture = photograph[: (shape[0] + 1) // 2, : (shape[1] + 1) // 2].repeat(2, 0).repeat(2, 1)
    texture = texture[: shape[0], : shape[1]]
    surface = random.uniform(0.15, 0.85) + random.normal(0, 0.001) * along
    surface += random.uniform(0, 0.9) ** 2 * (texture - texture.mean())
    if random.random() < 0.3:
        period = np.exp(random.uniform(np.log(4.5), np.log(30)))
        for direction in (along, across)[: 1 + (random.random() < 0.25)]:
            bend = ndimage.zoom(random.normal(0, 1, (4, 4)), 8, order=3).astype(np.float32)
            bend = ndimage.zoom(bend, 2 * SIDE / 32, order=1)[: shape[0], : shape[1]]
            wave = np.sin(2 * np.pi * (direction + random.uniform(0, 9) * bend) / period)
            sharpness = random.uniform(0.3, 3)
            profile = np.tanh(sharpness * (wave + random.normal(0, 0.3))) / np.tanh(sharpness)
            surface += random.uniform(0.03, 0.25) * profile * (0.6 + texture)
    return surface.astype(np.float32)


def _axes(
    random: np.random.Generator, shape: tuple[int, ...], origin: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return two coordinates at right angles, in a random direction or along the pixel grid."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    rows, columns = rows - origin[0], columns - origin[1]
    angle = random.uniform(0, np.pi) if random.random() < 0.75 else random.normal(0, 0.03)
    return (
        rows * np.cos(angle) + columns * np.sin(angle),
        columns * np.cos(angle) - rows * np.sin(angle),
    )
