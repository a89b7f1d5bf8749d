"""Simulated cases beyond the poster's: ordered masks, sparse scenes and photon noise.

Except with the poster's matrix, a method gets y and the masks alone, as it would from hardware.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image

from proxfold.base.streams import stream
from proxfold.compressive.measurements import Measurements, sense
from proxfold.compressive.pixels import to_unit
from proxfold.compressive.recovery import recover_in_full
from proxfold.paper.images.photographs import TEST, UNUSUAL, photograph_file
from proxfold.paper.images.reading import read_grey
from proxfold.paper.images.scenes import binary_code, psnr_db, selected, stars

SIDE, PHOTON_SIDE = 128, 64
WALSH_CASES = (("low", 0.25), ("low", 0.1), ("mixed", 0.25))
PHOTONS = (300, 3000)
"""From a white pixel, while one mask is shown."""

Row = dict[str, Any]


def walsh_scores(set11: Sequence[np.ndarray], seed: int) -> Iterator[Row]:
    """Yield the scores with ±1 Walsh patterns over the whole image."""
    for selection, rate in WALSH_CASES:
        indices = selected(np.arange(SIDE**2), selection, rate, stream(seed, "operator"))
        case = {"scenes": "set11", "masks": f"walsh, {selection}", "rate": rate}
        for image in (_resized(pixels, SIDE) for pixels in set11):
            y = sense(image, patterns="walsh", indices=indices).values.ravel()
            measured = Measurements.from_hardware(
                y, shape=image.shape, patterns="walsh", indices=indices
            )
            for method in ("auto", "tv", "linear_mmse"):
                yield case | _scored(image, measured, method)


def scene_scores(seed: int) -> Iterator[Row]:
    """Yield the scores with the poster's matrix on scenes that are no ordinary photographs."""
    scenes = {draw.__name__: draw(stream(seed, "test"), SIDE) for draw in (stars, binary_code)}
    scenes |= {name: _resized(read_grey(photograph_file(name)), SIDE) for name in UNUSUAL}
    for name, image in scenes.items():
        case = {"scenes": name, "masks": "gaussian", "rate": 0.3}
        for method in ("auto", "ampnet", "tv", "l1", "linear_mmse"):
            yield case | _scored(image, sense(image, 0.3, seed=seed), method)


def photon_scores(seed: int) -> Iterator[Row]:
    """Yield the scores with 0/1 masks and photon noise, which the method is told or not."""
    parts, count = sense(np.zeros((PHOTON_SIDE,) * 2), 0.25, patterns="walsh").device_masks()
    walsh = np.concatenate(list(parts))[::2]
    coins = stream(seed, "operator").integers(2, size=(count // 2, *walsh.shape[1:]))
    images = [_resized(read_grey(photograph_file(name)), PHOTON_SIDE) for name in TEST]
    for name, masks in (("0/1 walsh, low", walsh), ("0/1 random", coins)):
        for photons in PHOTONS:
            case = {"scenes": f"open, {photons} photons", "masks": name, "rate": 0.25}
            for index, image in enumerate(images):
                light = photons * np.tensordot(masks, image, 2)
                y = stream(seed, "test", index).poisson(light) / photons
                told = {"noise": np.sqrt(light.mean()) / photons}
                for label, known in (("auto", {}), ("auto, told the noise", told)):
                    row = _scored(image, Measurements.from_hardware(y, masks, **known), "auto")
                    yield case | row | {"method": label}
                yield case | _scored(image, Measurements.from_hardware(y, masks), "linear_mmse")


def _scored(image: np.ndarray, measured: Measurements, method: str) -> Row:
    found = recover_in_full(measured, method)
    chosen = found.method if method == "auto" else ""
    return {"method": method, "chosen": chosen, "psnr_db": psnr_db(image, found.image.clip(0, 1))}


def _resized(pixels: np.ndarray, side: int) -> np.ndarray:
    """Return the middle square, resized by Lanczos's filter."""
    top, left = ((length - min(pixels.shape)) // 2 for length in pixels.shape)
    square = pixels[top:, left:][: min(pixels.shape), : min(pixels.shape)]
    resized = Image.fromarray(square).resize((side, side), Image.Resampling.LANCZOS)
    return to_unit(np.asarray(resized))
