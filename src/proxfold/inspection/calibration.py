"""Measures a plate's diffusivity and the pulse's delay on reference shots."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from proxfold.base.errors import InputError
from proxfold.inspection.checks.agreement import check_course
from proxfold.inspection.fitting import fit_video
from proxfold.inspection.repairs import lost_frames
from proxfold.inspection.setup import Setup
from proxfold.inspection.video import reduced_video
from proxfold.recordings.shots import Shots

_Z_95 = 1.96


@dataclass(frozen=True)
class Calibration:
    """The fit, with the half-width of each 95% interval.

    The intervals cover the camera's noise. They take thickness, pixel size and frame rate as exact.

    Attributes:
        pulse_start_s: From the first stored frame.
        misfit: The residual beyond noise, as a share of the signal.
        lost_frames: Where frames are missing. The fit allows for them.
    """

    diffusivity_mm2_s: float
    diffusivity_ci95_mm2_s: float
    pulse_start_s: float
    pulse_start_ci95_s: float
    misfit: float
    lost_frames: tuple[str, ...]


def calibrate_plate(inputs: Sequence[Path], setup: Setup) -> Calibration:
    """Fit the course in time of any heating pattern; the set-up's diffusivity is only a start.

    The reconstruction's residual cannot do this, since a narrower kernel always fits as well.
    """
    if not setup.is_video:
        raise InputError("calibration needs video, but the set-up's axes has no frame")
    shots = Shots(inputs, setup)
    with reduced_video(shots, setup) as video:
        fitted = fit_video(video, setup.plate, ["diffusivity_mm2_s"])
    fit, positions = fitted.fit, shots.shape[2]
    agreement = check_course(fitted.course, fit.plate, fit.pulse_start_s, positions, fitted.free)
    if agreement.objection:
        raise InputError(f"{inputs[0]}: cannot be calibrated. {agreement.objection}")
    return Calibration(
        diffusivity_mm2_s=fit.plate.diffusivity_mm2_s,
        diffusivity_ci95_mm2_s=_Z_95 * fit.errors["diffusivity_mm2_s"],
        pulse_start_s=fit.pulse_start_s + setup.skipped_s,
        pulse_start_ci95_s=_Z_95 * fit.errors["pulse_start_s"],
        misfit=agreement.misfit,
        lost_frames=lost_frames(video.names, fitted.video.ticks, setup).places,
    )
