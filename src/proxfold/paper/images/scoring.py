"""Runs trials on images, and scores what they recover."""

import json
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from proxfold.compressive import quality
from proxfold.compressive.baselines.multiscale import MultiscaleMeasurements
from proxfold.compressive.measurements import sense
from proxfold.compressive.methods import MODEL_KINDS, Spl
from proxfold.compressive.pixels import to_depth, to_unit
from proxfold.compressive.recovery import recover
from proxfold.paper.images.config import MULTISCALE
from proxfold.paper.images.trials import Scoring, Trial

COLUMNS = "image rate method purpose varied options psnr_db ssim blocking_db seconds".split()  # noqa: SIM905
Tuned = Mapping[tuple[str, float], Mapping[str, Any]]
"""The chosen settings, by method and rate."""


def run_trials(
    images: Mapping[str, np.ndarray], settings: Scoring, models: Mapping[str, Path], tuned: Tuned
) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    """Yield the scores and the recovered image of each trial on each image."""
    # Rate by rate, so that each matrix is made once.
    for trial in sorted(settings.trials, key=lambda trial: trial.rate):
        varied = {key: trial.options[key] for key in trial.varied}
        options = {**trial.options, **tuned.get((trial.method, trial.rate), {}), **varied}
        for name, image in images.items():
            recovered, seconds = _recover(image, trial, options, settings, models)
            scores = {
                "image": name,
                "rate": trial.rate,
                "method": trial.method,
                "purpose": trial.purpose,
                "varied": json.dumps(varied),
                "options": json.dumps(options),
                "psnr_db": quality.psnr_db(image, recovered),
                "ssim": quality.ssim(image, recovered),
                "blocking_db": _blocking(image, recovered, settings.block),
                "seconds": seconds * 512**2 / image.size,
            }
            yield scores, recovered


def _recover(
    image: np.ndarray,
    trial: Trial,
    options: Mapping[str, Any],
    settings: Scoring,
    models: Mapping[str, Path],
) -> tuple[np.ndarray, float]:
    """Return the recovered image, and the CPU seconds of its recovery alone."""
    if trial.method == MULTISCALE:
        multiscale = MultiscaleMeasurements(to_unit(image), trial.rate, settings.seed)
        start = time.process_time()
        recovered = to_depth(multiscale.recover(Spl(**options)), image.dtype.name)
    else:
        measured = sense(image, trial.rate, block=settings.block, seed=settings.seed)
        model = models[MODEL_KINDS[trial.method]] if trial.method in MODEL_KINDS else None
        start = time.process_time()
        recovered = recover(measured, trial.method, model=model, options=options)
    return recovered, time.process_time() - start


def _blocking(image: np.ndarray, recovered: np.ndarray, side: int) -> float:
    return quality.blocking_db(image, recovered, side) if max(image.shape) > side else np.nan
