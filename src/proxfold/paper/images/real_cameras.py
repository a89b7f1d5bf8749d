"""Every method on the measurements of two real cameras, given nothing but y and the masks.

SPIRIT (Ducros et al., CC BY-SA 4.0) is a complete Haar scan, whose inverse is the reference for
parts of it. ReconNet's block camera (Kulkarni et al., MIT) looked at four pictures of Set11.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pywt
from scipy import io, ndimage, optimize

from proxfold.base.errors import InputError
from proxfold.base.streams import stream
from proxfold.compressive.measurements import Measurements
from proxfold.compressive.methods import DEFAULTS
from proxfold.compressive.pixels import to_unit
from proxfold.compressive.recovery import Recovery, recover_in_full
from proxfold.paper.images.reading import read_grey
from proxfold.paper.images.scenes import SELECTIONS, psnr_db, selected

RATES = (0.1, 0.25, 0.5)
PICTURES = ("barbara", "cameraman", "house", "Parrots")

_SIDE, _LEVELS = 64, 3
_BLOCK, _GRID = 33, 8
_MARGIN = 16
"""Pixels at the picture's border that are not scored, since the camera missed some of them."""

Row = dict[str, Any]


def spirit_scan(folder: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return y, the masks, and their order from coarse to fine."""
    coarse, *levels = pywt.coeffs_to_array(
        pywt.wavedec2(np.zeros((_SIDE, _SIDE)), "haar", level=_LEVELS)
    )[1]
    units = np.eye(_SIDE**2, dtype=np.float32).reshape(-1, _SIDE, _SIDE)
    # The scan's wavelets step the other way than those of PyWavelets.
    details = [
        (-units[:, *bands["da"]], -units[:, *bands["ad"]], units[:, *bands["dd"]])
        for bands in levels
    ]
    masks = pywt.waverec2([units[:, *coarse], *details], "haar")
    values = io.loadmat(folder / "spirit/Jaszczak_Haar_4_128x128.mat")["W"][:_SIDE, :_SIDE]
    fineness = np.indices(values.shape).max(axis=0).ravel()
    return values.ravel(), masks, np.argsort(fineness, kind="stable")


def reconnet_scan(folder: Path, picture: str) -> Measurements:
    """Return the upright blocks that show a picture."""

    def read(name: str, key: str | None = None) -> np.ndarray:
        return io.loadmat(folder / "reconnet" / f"{name}.mat")[key or name]

    # The camera lay on its side, and MATLAB flattens by columns.
    rows, columns = 30 - read("x_blk_ind")[0].astype(int), 15 - read("y_blk_ind")[0].astype(int)
    shown = np.flatnonzero((rows >= 0) & (rows < _GRID) & (columns >= 0) & (columns < _GRID))
    order = shown[np.lexsort((columns[shown], rows[shown]))]
    values = read(f"{picture}_cs_meas_0_10", "cs_meas_0_10")[order]
    masks = read("phi_0_10_1089", "phi").reshape(-1, _BLOCK, _BLOCK)[:, ::-1]
    return Measurements.from_hardware(values, masks, (_GRID * _BLOCK, _GRID * _BLOCK))


def score_spirit(folder: Path, seed: int) -> Iterator[tuple[Row, np.ndarray]]:
    """Yield each method's score and image on parts of the scan. The first is the reference."""
    values, masks, order = spirit_scan(folder)
    reference = np.tensordot(values, masks, 1)
    yield {}, reference
    for selection in SELECTIONS:
        for rate in RATES:
            some = selected(order, selection, rate, stream(seed, "operator"))
            case = {"camera": "spirit", "scene": "disc", "masks": selection, "rate": rate}
            for row, found in _by_every_method(
                Measurements.from_hardware(values[some], masks[some])
            ):
                score = psnr_db(reference, found.image, np.ptp(reference))
                yield case | row | {"psnr_db": score}, found.image


def score_reconnet(folder: Path, set11: Path) -> Iterator[Row]:
    """Yield each method's score against the picture, after fitting position and tone."""
    for picture in PICTURES:
        measured = reconnet_scan(folder, picture)
        original = to_unit(read_grey(set11 / f"{picture}.tif"))
        linear = recover_in_full(measured, "linear_mmse").image
        places = _registered(linear, original)
        rate = round(measured.sensor.rate, 2)
        case = {"camera": "reconnet", "scene": picture.lower(), "masks": "gaussian", "rate": rate}
        for row, found in _by_every_method(measured):
            toned = _toned(found.image, places, original)
            yield case | row | {"psnr_db": psnr_db(_inner(original), toned)}


def _by_every_method(measured: Measurements) -> Iterator[tuple[Row, Recovery]]:
    for method in DEFAULTS:
        try:
            found = recover_in_full(measured, method)
        except InputError:  # LEFISTA and SARA take no blocks of 33.
            continue
        yield {"method": method, "chosen": found.method if method == "auto" else ""}, found


def _registered(image: np.ndarray, original: np.ndarray) -> np.ndarray:
    """Return where each scored pixel of the original lies in the image, by an affine map."""
    pixels = _inner(np.indices(original.shape))
    centred = pixels / original.shape[0] - 0.5

    def places(affine: np.ndarray) -> np.ndarray:
        return pixels + affine[:2, None, None] + np.tensordot(affine[2:].reshape(2, 2), centred, 1)

    affine = np.array([4.0, 4, 0, 0, 0, 0])
    for blur in (4, 1):
        smooth, target = (ndimage.gaussian_filter(each, blur) for each in (image, original))
        affine = optimize.least_squares(
            lambda trial, a, b: (_toned(a, places(trial), b, 1) - _inner(b)).ravel(),
            affine,
            args=(smooth.astype(float), target),
            ftol=1e-4,
        ).x
    return places(affine)


def _toned(
    image: np.ndarray, places: np.ndarray, original: np.ndarray, order: int = 3
) -> np.ndarray:
    """Return the image at these places, through the cubic tone curve that fits the original."""
    moved = ndimage.map_coordinates(image, places, order=order, mode="nearest")
    return np.polynomial.Polynomial.fit(moved.ravel(), _inner(original).ravel(), 3)(moved)


def _inner(image: np.ndarray) -> np.ndarray:
    return image[..., _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
