"""A grid that is as fine as the heat can be, whatever the camera's pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft, interpolate, ndimage

from proxfold.core.cosine import cosine_basis
from proxfold.photothermal.physics.heat import wave_gains
from proxfold.photothermal.physics.plate import Plate

CELLS_PER_THICKNESS = 8
_TABLE_POINTS = 300
# A Blackman window that ends at this wave number has a blur with a standard deviation of 1.
_BLACKMAN_CUTOFF = 2.85


@dataclass(frozen=True)
class Cells:
    """The lowest cosine modes of an image, and as many cells.

    Attributes:
        pixels: The image's rows and positions. A single row stands for the mean of all.
    """

    plate: Plate
    pixels: tuple[int, ...]

    @cached_property
    def size_mm(self) -> np.ndarray:
        """The image's height and width."""
        return np.multiply(self.pixels, self.plate.pixel_mm)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The number of cells, and of modes, down and across."""
        wanted = np.ceil(CELLS_PER_THICKNESS * self.size_mm / self.plate.spread_mm)
        return tuple(np.minimum(wanted, self.pixels).astype(int).tolist())

    @cached_property
    def step_mm(self) -> np.ndarray:
        """A cell's height and width."""
        return self.size_mm / self.shape

    @cached_property
    def numbers(self) -> np.ndarray:
        """Each mode's wave number, per mm."""
        down, across = (np.arange(n) / mm for n, mm in zip(self.shape, self.size_mm, strict=True))
        return np.pi * np.hypot(down[:, None], across)

    def responses(self, plate: Plate, times_s: np.ndarray) -> np.ndarray:
        """Return h(k, t), (frames, modes)."""
        numbers = self.numbers.ravel()
        if len(numbers) <= _TABLE_POINTS:
            return wave_gains(plate, numbers, times_s)
        table = np.linspace(0, numbers.max(), _TABLE_POINTS)
        logs = np.log(np.maximum(wave_gains(plate, table, times_s), 1e-200))
        return np.exp(interpolate.make_interp_spline(table**2, logs, k=1, axis=1)(numbers**2))

    def modes_of(self, images: np.ndarray) -> np.ndarray:
        """Return the modes of images, (..., rows, positions), or of what ``rows_of`` gives."""
        rows = cosine_basis(self.shape[0], images.shape[-2]) @ images
        return fft.dct(rows, norm="ortho")[..., : self.shape[1]]

    def rows_of(self, images: np.ndarray) -> np.ndarray:
        """Return images with a row for each row of cells, and with the same modes."""
        down = self.shape[0]
        return (cosine_basis(down, down).T @ cosine_basis(down, self.pixels[0])) @ images

    def blur(self, sigma_mm: float) -> np.ndarray:
        """Return the gain in each mode of a blur with this standard deviation."""
        return blur_gain(sigma_mm * self.numbers).astype(np.float32)

    def values_of(self, modes: np.ndarray) -> np.ndarray:
        """Return the cells' values, (..., down, across)."""
        return fft.idctn(modes, axes=(-2, -1), norm="ortho")

    def blurred(self, values: np.ndarray, sigma_mm: float) -> np.ndarray:
        """Blur the cells' values."""
        return self.values_of(fft.dctn(values, axes=(-2, -1), norm="ortho") * self.blur(sigma_mm))

    def nearby(self, values: np.ndarray, reach_mm: float) -> np.ndarray:
        """Return the largest value within this distance of each cell, down and across."""
        size = 2 * np.round(reach_mm / self.step_mm).astype(int) + 1
        return ndimage.maximum_filter(values, size.tolist(), axes=(-2, -1))

    def centres_mm(self, axis: int) -> np.ndarray:
        """Return the cells' centres, down for axis 0 and across for axis 1."""
        return (np.arange(self.shape[axis]) + 0.5) * self.step_mm[axis]

    def on_pixels(self, values: np.ndarray) -> np.ndarray:
        """Give each pixel the value of its cell."""
        return _nearest(values, self.pixels)

    def of_pixels(self, values: np.ndarray) -> np.ndarray:
        """Give each cell the value of the pixel at its centre."""
        return _nearest(values, self.shape)

    def half_height_mm(self, values: np.ndarray, inside: np.ndarray, level: float) -> np.ndarray:
        """Return left, right, top and bottom of where the values pass a level around some cells."""
        edges = []
        for axis in (1, 0):
            near = ndimage.binary_dilation(inside)
            profile = np.where(near, values, -np.inf).max(axis=1 - axis)
            first, last = np.flatnonzero(inside.any(axis=1 - axis))[[0, -1]]
            ends = _crossing(profile, first, -1, level), _crossing(profile, last, 1, level)
            edges += [end * self.step_mm[axis] for end in ends]
        return np.array(edges)


def blur_gain(numbers: np.ndarray) -> np.ndarray:
    """Return the gain at wave numbers per sigma: nearly a Gaussian's, but 0 beyond a cut-off."""
    angles = np.pi * numbers / _BLACKMAN_CUTOFF
    return (0.42 + 0.5 * np.cos(angles) + 0.08 * np.cos(2 * angles)) * (angles < np.pi)


def _nearest(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    pairs = zip(values.shape, shape, strict=True)
    return values[np.ix_(*(((np.arange(new) + 0.5) * old / new).astype(int) for old, new in pairs))]


def _crossing(profile: np.ndarray, end: int, outward: int, level: float) -> float:
    """Return where the profile falls to the level beyond a cell, in cells from the image's edge."""
    share = 0.5
    if 0 <= end + outward < len(profile) and profile[end + outward] < level <= profile[end]:
        share = (profile[end] - level) / (profile[end] - profile[end + outward])
    return end + 0.5 + outward * share
