"""Films a scene with a numerical heat solver, and writes the set-up that its user would."""

from typing import Any

import numpy as np

from proxfold.paper.verdicts.scenes import FINE, Feature, Scene
from proxfold.photothermal.simulation.simulator import HeatSolver
from proxfold.photothermal.simulation.voids import film_with_voids

_DEPTH_NODES, _GAIN_SPREAD, _AMBIENT = 17, 0.002, 1000


def film(scene: Scene, rng: np.random.Generator) -> tuple[np.ndarray, dict[str, Any]]:
    """Return the readings, in units of the noise, and the keys of the set-up."""
    plate, is_video = scene.plate, len(scene.times) > 1
    defects = [feature for feature in scene.features if feature.contrast]
    absorption = np.ones((scene.rows if any(d.rows for d in defects) else 1, len(scene.points)))
    for defect in defects:
        absorption[_inside(scene, defect, len(absorption))] = defect.contrast
    heat = _on_pixels(scene.light[:, None] * absorption * scene.texture)
    rise = _rise(scene, heat if len(absorption) > 1 else heat[:, 0], scene.times)
    rise = rise.reshape(len(heat), len(scene.times), -1, scene.columns)
    rise *= 1 + scene.curvature * rise / rise.max()
    rise *= 1 + (scene.emissivity - 1) * _on_pixels(absorption != 1)
    even = HeatSolver(plate, (scene.columns,), scene.times * plate.crossing_s)
    sound_peak = even.film(_on_pixels(scene.light[:: len(heat) // 8 + 1])).max()
    gains = rng.normal(1, _GAIN_SPREAD, (scene.rows, scene.columns)) * scene.peak_to_noise
    readings = rise * (gains / sound_peak).astype(np.float32)
    readings += rng.standard_normal(readings.shape, np.float32)
    keys = plate.model_dump() | {"simulated": True} | scene.keys
    if not is_video:
        time_s = float(scene.times[0] * plate.crossing_s)
        keys |= {"axes": ["shot", "row", "column"], "time_s": time_s}
        return _thermograms(scene, readings[:, 0], rng), keys
    for shot in np.flatnonzero(rng.random(len(readings)) < scene.lost_frames):
        lost = rng.integers(5, len(scene.times) - 1)
        readings[shot, lost:-1] = readings[shot, lost + 1 :]
    rate_hz = float(1 / np.diff(scene.times)[0] / plate.crossing_s)
    keys |= {"axes": ["shot", "frame", "row", "column"], "frame_rate_hz": rate_hz}
    return readings[:, :-1] + _AMBIENT, keys


def _on_pixels(values: np.ndarray) -> np.ndarray:
    return values.reshape(*values.shape[:-1], -1, FINE).mean(axis=-1, dtype=np.float32)


def _inside(scene: Scene, defect: Feature, rows: int) -> np.ndarray:
    """Flag the points of a stripe, or of an ellipse, (rows, points)."""
    across = (2 * scene.points - defect.left - defect.right) / (defect.right - defect.left)
    down = np.zeros(rows)
    if defect.rows:
        down = (2 * (np.arange(rows) + 0.5) * scene.pixel - sum(defect.rows)) / np.ptp(defect.rows)
    return np.hypot(across, down[:, None]) < 1


def _rise(scene: Scene, heat: np.ndarray, times: np.ndarray) -> np.ndarray:
    times_s = times * scene.plate.crossing_s
    flaws = [feature for feature in scene.features if feature.contrast is None]
    sound = HeatSolver(scene.plate, heat.shape[1:], times_s).film(heat)
    if not flaws:
        return sound
    depths = np.linspace(0, 1, _DEPTH_NODES)[:, None]
    centres = (np.arange(scene.columns) + 0.5) * scene.pixel
    solid = np.ones((_DEPTH_NODES, scene.columns), bool)
    for left, right, _, _, (top, bottom) in flaws:
        solid &= ~((top < depths) & (depths < bottom) & (left < centres) & (centres < right))
    # The grid's own error cancels in the difference that the flaws make.
    flawed, whole = (film_with_voids(scene.plate, heat, s, times_s) for s in (solid, solid | True))
    return sound + flawed - whole


def _thermograms(scene: Scene, rises: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if not scene.background:
        return rises
    flat = rng.normal(rng.uniform(0, 3) * rises.max(), 1, rises.shape[1:])
    offset = rng.uniform(0.02, 0.5) * rises.max()
    return np.insert(rises, rng.integers(len(rises)), flat, axis=0) + offset
