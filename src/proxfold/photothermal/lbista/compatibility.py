"""Refuses a network that was trained for another point spread function."""

import numpy as np

from proxfold.base.errors import InputError
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.physics.heat import blur_gains
from proxfold.photothermal.problem import Problem

GAIN_TOLERANCE = 1e-3


def check_blur(problem: Problem, measurement: Measurement, source: str) -> None:
    """Raise an error that names each difference, unless the two have the same gains."""
    gains = blur_gains(problem.plate, problem.columns, problem.times_s)
    same_size = gains.shape == measurement.gains.shape
    if same_size and np.abs(gains - measurement.gains).max() <= GAIN_TOLERANCE:
        return
    trained = {**dict(problem.plate), "columns": len(gains), "time_s": _times(problem.times_s)}
    given = {
        **dict(measurement.plate),
        "columns": len(measurement.gains),
        "time_s": _times(measurement.times_s),
    }
    differences = [
        f"{key} is {trained[key]} in the model and {given[key]} here"
        for key in trained
        if trained[key] != given[key]
    ]
    named = "; ".join(differences) or "the frames were combined in another way"
    raise InputError(f"{source}: made for another point spread function: {named}")


def _times(times_s: tuple[float, ...]) -> str:
    first, last = f"{times_s[0]:g}", f"{times_s[-1]:g}"
    return first if len(times_s) == 1 else f"{first} to {last} in {len(times_s)} frames"
