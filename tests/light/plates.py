"""Small plates under light with errors, filmed frame by frame with the numerical solver."""

import functools

import numpy as np
import yaml

from proxfold.inspection.demonstration import STEEL
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.setup import Setup
from proxfold.photothermal.known_light.simulation.lamps import (
    FINE,
    LightErrors,
    on_pixels,
    projected_light,
    scanned_light,
)
from proxfold.photothermal.known_light.simulation.specimens import Disc, Scan, Square
from proxfold.photothermal.simulation.simulator import HeatSolver
from proxfold.photothermal.simulation.specimen import coverage

PLATE, COLUMNS, TIME_S = STEEL.changed({"pixel_mm": 0.1}), 400, 0.2
# Left, right, and the absorption with 1 for sound metal. The first two are 0.25 mm apart.
STRIPES = ((11, 12, 6), (12.25, 13.25, 6), (19, 21, 0.3), (27, 29, 2))
ARRAY = Scan(
    np.repeat(np.add.outer([12, 20, 28], [-0.4, 0, 0.4]), 8),
    1.2 * np.arange(-5.5, 6),
    np.random.default_rng(0).random((72, 12)) < 0.5,
    0.8,
)
COARSE = STEEL.changed({"pixel_mm": 0.2})
SQUARE = Square(pixels=100, patterns=24)
DISCS = (Disc(7, 8, 1, 0.95), Disc(12.5, 9, 2, 0.05), Disc(9, 13, 2, 0.3))


def single_line(step_mm, width_mm):
    positions = np.arange(5, 35, step_mm)
    return Scan(positions, np.zeros(1), np.ones((len(positions), 1), bool), width_mm)


def filmed(heat, plate, times_s, rng):
    video = HeatSolver(plate.changed({"diffusivity_mm2_s": 16.2}), heat.shape[1:], times_s).film(
        heat
    )
    return video + 0.01 * video.std() * rng.standard_normal(video.shape, np.float32)


def scanned(scan=ARRAY, stripes=STRIPES, plate=PLATE, columns=COLUMNS, times_s=(TIME_S,), **errors):
    """Return video, (shots, frames, columns), and the true absorption."""
    rng, stripes = np.random.default_rng(1), np.reshape(stripes, (-1, 3))
    truth = 1 + (stripes[:, 2] - 1) @ coverage(
        stripes[:, :2], FINE * columns, plate.pixel_mm / FINE
    )
    grid = columns, plate.pixel_mm
    light = scanned_light(
        scan.centres_mm, scan.lit, scan.width_mm, LightErrors(**errors), grid, rng
    )
    return filmed(on_pixels(light * truth, 1), plate, times_s, rng), on_pixels(truth, 1)


@functools.cache
def projected(discs=DISCS):
    """Return thermograms, (shots, rows, columns), and the patterns."""
    rng = np.random.default_rng(2)
    patterns = SQUARE.random_patterns(0.2, rng)
    light = projected_light(patterns, SQUARE.cell_mm, LightErrors(), (SQUARE.pixels, 0.2), rng)
    heat = on_pixels(light * SQUARE.painted(list(discs), [], 0.2), 2)
    return filmed(heat, COARSE, [TIME_S], rng)[:, 0], patterns


def stored(folder, thermograms, light, plate=PLATE, **keys):
    """Write thermograms and their set-up, and return the paths. An array of light gets a file."""
    np.save(folder / "data.npy", thermograms)
    if isinstance(light, np.ndarray):
        np.save(folder / "light.npy", light)
        light = "light.npy"
    axes = ["shot", "row", "column"] if thermograms.ndim == 3 else ["shot", "column"]
    setup = {**plate.model_dump(), "axes": axes, "time_s": TIME_S, "ambient": 0, "light": light}
    (folder / "setup.yaml").write_text(yaml.safe_dump(setup | keys))
    return folder / "data.npy", folder / "setup.yaml"


def inspected(*arguments, **keys):
    data, setup = stored(*arguments, **keys)
    return inspect_plate([data], Setup.load(setup)).findings
