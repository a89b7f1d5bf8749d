"""The absorption along a line, for light and defects that are the same in all rows."""

from dataclasses import replace

import numpy as np

from proxfold.base.errors import InputError
from proxfold.photothermal.known_light.fit import Fit
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.window_fit import WindowFit
from proxfold.photothermal.known_light.windows import windows_of
from proxfold.photothermal.measurement import Measurement

# A window whose own columns get less than this share of the brightest light is left out.
_DARK = 0.02
# More pixels than this to the heat's spread show nothing more, so finer ones are joined.
_FINEST = 64


def fit_line(
    measurement: Measurement,
    light: Illumination,
    first: int = 0,
    weights: np.ndarray | None = None,
) -> Fit:
    """Fit the absorption and the light's errors, in overlapping windows.

    Args:
        measurement: Of the mean over the rows.
        light: In one row. Where it reaches beyond the filmed columns, so does the plate.
        first: The first filmed column among the light's.
        weights: Of the matched filter, (frames, modes), if they are not the gains themselves.
    """
    (shots, count), plate = measurement.modes.shape, measurement.plate
    filmed, shape = slice(first, first + count), light.values.shape
    if shape[:2] != (shots, 1) or shape[2] < filmed.stop:
        raise InputError(f"the light needs the shape ({shots}, 1, {filmed.stop}), got {shape}")
    light = light.normalised((slice(None), filmed))
    by = int(np.ceil(plate.spread_mm / plate.pixel_mm / _FINEST))
    coarse = plate.model_copy(update={"pixel_mm": by * plate.pixel_mm})
    maps = np.zeros((4, 1, shape[2]))
    maps[1] = np.inf
    fits, shares = [], []
    for window in windows_of(measurement, first, shape[2], weights):
        if light.values[..., window.core].max() > _DARK:
            joined = np.add.reduceat(window.modes, range(0, window.modes.shape[1], by), axis=1)
            own = light[:, :, window.source].binned(by)
            fit = WindowFit(replace(window, modes=joined), own, coarse, measurement.noise).run()
            core = (np.arange(window.core.start, window.core.stop) - window.source.start) // by
            found = fit.absorption, fit.spread, fit.exposure, fit.local_misfit
            maps[..., window.core] = np.stack(found)[..., core]
            fits.append(fit)
            shares.append(light.values[:, 0, window.core].sum(axis=1) + 1e-9)
    # A shot's shift and power count most in the windows that it lights most.
    by_shot = np.array(shares) / np.sum(shares, axis=0)
    shifts_mm = np.einsum("ws,wsa->sa", by_shot, [fit.shifts_mm for fit in fits])
    patch = by * max(fit.patch[1] for fit in fits)
    # A shift brings light that nobody has described onto the plate's outermost columns.
    rim = patch // 2 + int(np.abs(shifts_mm).max() / plate.pixel_mm) + 1
    maps[1, :, :rim] = maps[1, :, -rim:] = np.inf
    absorption, spread, exposure, local_misfit = maps[..., filmed]
    return Fit(
        absorption=absorption,
        spread=spread,
        exposure=exposure,
        patch=(1, patch),
        shifts_mm=shifts_mm,
        powers=(by_shot * [fit.powers for fit in fits]).sum(axis=0),
        misfits=(by_shot * [fit.misfits for fit in fits]).sum(axis=0),
        local_misfit=local_misfit,
        blur_mm=float(np.average([fit.blur_mm for fit in fits], weights=np.sum(shares, axis=1))),
    )
