"""A plate with voids in it, by explicit finite volumes. It shares no code with ``heat``."""

import numpy as np

from proxfold.photothermal.physics.plate import Plate

_STABLE_SHARE = 0.8


def film_with_voids(
    plate: Plate, heat: np.ndarray, solid: np.ndarray, times_s: np.ndarray
) -> np.ndarray:
    """Return the rise in temperature, (shots, frames, *image), of a plate with insulated faces.

    Args:
        plate: Its pixels are the cells along the face.
        heat: As for ``HeatSolver.film``, (shots, *image).
        solid: Whether each node is metal, (depths, *image). The first and the last lie on the
            faces. A void takes no part in the flow of heat, and must leave the filmed face whole.
        times_s: Of the frames, ascending, from the start of the pulse.
    """
    depth_mm = plate.thickness_mm / (len(solid) - 1)
    through = plate.diffusivity_mm2_s / depth_mm**2
    along = plate.lateral_diffusivity_mm2_s / plate.pixel_mm**2
    longest_s = _STABLE_SHARE / (2 * through + 2 * along * (solid.ndim - 1))
    links = []
    for axis in range(solid.ndim):
        lower, upper = ((*[np.s_[:]] * axis, part) for part in (np.s_[:-1], np.s_[1:]))
        rate = (along if axis else through) * (solid[lower] & solid[upper])[..., None]
        links.append((lower, upper, rate.astype(np.float32)))
    # The nodes on the faces have half the volume.
    source = (2 / depth_mm * np.moveaxis(heat, 0, -1)).astype(np.float32)
    # Cold metal starts just above zero, since denormal numbers are slow.
    rise = np.full((*solid.shape, len(heat)), 1e-12 * source.max(), np.float32)
    frames, now_s = {}, 0.0
    for stop_s in np.union1d(np.maximum(times_s, 0), min(plate.pulse_s, times_s[-1])):
        steps = int(np.ceil((stop_s - now_s) / longest_s))
        step_s = float(stop_s - now_s) / max(steps, 1)
        scaled = [(lower, upper, step_s * rate) for lower, upper, rate in links]
        for _ in range(steps):
            flows = [rate * (rise[upper] - rise[lower]) for lower, upper, rate in scaled]
            for (lower, upper, _), flow in zip(scaled, flows, strict=True):
                rise[lower] += flow
                rise[upper] -= flow
            rise[0] += flows[0][0] + source * (step_s * (stop_s <= plate.pulse_s))
            rise[-1] -= flows[0][-1]
        frames[stop_s], now_s = rise[0 if plate.geometry == "reflection" else -1].copy(), stop_s
    return np.moveaxis(np.stack([frames[max(time_s, 0)] for time_s in times_s]), -1, 0)
