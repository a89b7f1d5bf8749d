"""A small plate under a scanned line, for tests to change. Lengths are in thicknesses of 3 mm."""

import dataclasses

import numpy as np

from proxfold.inspection.areas import covered
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.setup import Setup
from proxfold.paper.verdicts.filming import film
from proxfold.paper.verdicts.scenes import Scene, lines
from proxfold.photothermal.physics.plate import Plate

THICKNESS_MM = 3
STEEL = {"pixel_mm": 0.2, "thickness_mm": THICKNESS_MM, "diffusivity_mm2_s": 15, "pulse_s": 0.03}


def scene_of(*features, geometry="transmission", shots=32, line=0.5, plate=(), **changes):
    """Return a plate of 12 thicknesses, scanned from 1.5 to 10.5; or flashed, if `shots` is 1."""
    plate = Plate(**STEEL | dict(plate), geometry=geometry)
    times = (np.arange(25) - 2.4) * 0.04
    scene = Scene(plate, 180, 1, (1.5, 10.5), np.zeros(0), times, 200, list(features))
    light = lines(scene.points, np.linspace(*scene.scanned, shots), line, 0.3)
    return dataclasses.replace(scene, light=light if shots > 1 else light * 0 + 1, **changes)


def saved(readings, keys, folder):
    """Return the arguments of `inspect_plate`."""
    np.save(folder / "readings.npy", readings)
    return [folder / "readings.npy"], Setup.parse(keys, "setup")


def inspected(scene, folder):
    return inspect_plate(*saved(*film(scene, np.random.default_rng(0)), folder))


def spans(table, sides=("left_mm", "right_mm")):
    return table[list(sides)].to_numpy(float) / THICKNESS_MM


def sound(inspection):
    """Return the positions at which any row is given as sound."""
    findings, shape = inspection.findings, inspection.evidence.picture.shape
    tables = (findings.defects, findings.flaws, findings.not_inspected)
    other = np.any([covered(table, shape, STEEL["pixel_mm"]) for table in tables], axis=0)
    return (np.flatnonzero(~other.all(axis=0)) + 0.5) * STEEL["pixel_mm"] / THICKNESS_MM


def any_within(positions, left, right):
    return ((left < positions) & (positions < right)).any()
