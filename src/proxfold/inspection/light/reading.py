"""Reads the set-up's light onto the camera's pixels."""

from pathlib import Path

import numpy as np
from PIL import Image
from scipy import sparse

from proxfold.base.arrays import read_array
from proxfold.base.errors import InputError
from proxfold.inspection.light.description import PICTURE_SUFFIXES, Light
from proxfold.inspection.setup import Setup
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.recordings.shots import Shots

MAX_VALUES = 500_000_000
"""Shots × pixels of the light, which stays in memory."""


def read_light(light: Light, shots: Shots, setup: Setup) -> Illumination:
    """Return each shot's light on the whole stored image, along the stripes and across them."""
    shape = shots.image_shape
    if light.file:
        found = Illumination(_array(light.file, shape, setup))
    elif light.pictures:
        found = Illumination(_pictures(light, shape, setup))
    else:
        found = _scan(light, shape, setup)
    source, values = light.file or light.pictures or "light: positions_mm", found.values
    if len(values) != len(shots):
        raise InputError(f"{source}: has {len(values)} shots, and the recording has {len(shots)}")
    if not values.max() > 0:
        raise InputError(f"{source}: none of the light falls on the image")
    alike = values.shape[1] > 1 and all((shot == shot[0]).all() for shot in values)
    return found[:, :1, :] if alike else found


def _array(file: Path, shape: tuple[int, ...], setup: Setup) -> np.ndarray:
    if file.is_dir():
        raise InputError(f"{file}: is a folder; give it as `light: {{pictures: …, pixel_mm: …}}`")
    values, stored = read_array(file), shape if setup.stripes == "vertical" else shape[::-1]
    if values.ndim == 3 and setup.stripes != "vertical":
        values = values.swapaxes(1, 2)
    given, values = values.shape, values[:, None] if values.ndim == 2 else values
    if values.shape[1:] not in (shape, (1, shape[1])) or values.dtype.kind not in "biuf":
        raise InputError(
            f"{file}: the light needs real numbers of the shape (shots, {shape[1]}) or (shots, "
            f"{stored[0]}, {stored[1]}), as the whole stored image has; got {values.dtype} {given}"
        )
    _require_size(values.size, file)
    values = np.asarray(values, np.float32)
    if not np.isfinite(values).all():
        raise InputError(f"{file}: the light holds values that are NaN or infinite")
    # A measured pattern has noise around zero, but no light is negative.
    if values.size and values.min() < -0.2 * values.max():
        raise InputError(f"{file}: the light holds negative values, down to {values.min():.3g}")
    return np.maximum(values, 0)


def _pictures(light: Light, shape: tuple[int, ...], setup: Setup) -> np.ndarray:
    """Give each of the camera's pixels the mean of the projector's over its area."""
    assert light.pixel_mm
    if not (files := light.files):
        raise InputError(f"{light.pictures}: is no folder with {', '.join(PICTURE_SUFFIXES)} files")
    _require_size(len(files) * shape[0] * shape[1], light.pictures)
    vertical, scale = setup.stripes == "vertical", light.pixel_mm / setup.pixel_mm
    origins = np.array(light.origin_mm[::-1] if vertical else light.origin_mm) / setup.pixel_mm
    values = np.empty((len(files), *shape), np.float32)
    for shot, file in zip(values, files, strict=True):
        picture = _grey(file) if vertical else _grey(file).T
        down, across = (
            _overlaps(origin + scale * np.arange(count + 1), pixels)
            for origin, count, pixels in zip(origins, picture.shape, shape, strict=True)
        )
        shot[:] = down @ picture @ across.T
    return values


def _grey(file: Path) -> np.ndarray:
    """Return a picture's brightness, with 1 for white."""
    try:
        with Image.open(file) as picture:
            white = {"I;16": 65535, "I": 65535, "F": 1}.get(picture.mode, 255)
            grey = picture if white != 255 else picture.convert("L")
            return np.asarray(grey, np.float32) / white
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"{file}: cannot be read as a picture: {error}") from None


def _overlaps(borders: np.ndarray, pixels: int) -> sparse.csr_array:
    """Return the share of each pixel that each cell between the borders covers."""
    points = np.union1d(borders.clip(0, pixels), np.arange(pixels + 1))
    middles = (points[1:] + points[:-1]) / 2
    cells = np.searchsorted(borders, middles) - 1
    inside = (cells >= 0) & (cells < len(borders) - 1)
    index = middles[inside].astype(int), cells[inside]
    return sparse.csr_array((np.diff(points)[inside], index), (pixels, len(borders) - 1))


def _scan(light: Light, shape: tuple[int, ...], setup: Setup) -> Illumination:
    assert light.width_mm
    positions = np.array(light.positions_mm)
    offsets = np.array(light.offsets_mm) if light.offsets_mm else 0 * positions[:1]
    centres = (positions[:, None] + offsets) / setup.pixel_mm
    powers = np.array(light.lit) if light.lit else np.ones(centres.shape[:2])
    width = light.width_mm / setup.pixel_mm
    if width > 4 * max(shape):
        raise InputError(f"light: width_mm is {light.width_mm:g}, far wider than the image")
    if centres.ndim == 2:
        return Illumination.of_lines(centres, powers, width, light.profile, shape[1])
    _require_size(len(centres) * shape[0] * shape[1], "light")
    centres = centres[..., ::-1] if setup.stripes == "vertical" else centres
    return Illumination.of_spots(centres, powers, width, light.profile, (shape[0], shape[1]))


def _require_size(values: int, source: Path | str | None) -> None:
    if values > MAX_VALUES:
        raise InputError(f"{source}: {values:,} pixels in all shots; the limit is {MAX_VALUES:,}")
