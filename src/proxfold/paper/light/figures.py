"""One square plate: the truth, what the camera sees, and the maps without and with its light."""

from dataclasses import replace

import matplotlib as mpl
import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from proxfold.base.streams import stream
from proxfold.paper import style
from proxfold.paper.light.config import Study
from proxfold.paper.light.squares import SquareStudy
from proxfold.photothermal.known_light.area import fit_area
from proxfold.photothermal.known_light.fit import usual_level
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.simulation.lamps import on_pixels
from proxfold.photothermal.simulation.simulator import HeatSolver


def map_figure(study: Study) -> Figure:
    """Draw the first test plate. The blind map is the same fit, with the light taken as even."""
    plate = next(SquareStudy(study).plates(1))
    measurement, truth = plate.measurement, plate.truth
    solver = HeatSolver(measurement.plate, truth.shape, study.specimen.peak_time_s(study.plate))
    (thermogram,) = solver.film(on_pixels(plate.heat[0], 2))
    thermogram += stream(study.seed, study.stream).normal(0, measurement.noise, truth.shape)
    summed = replace(
        measurement,
        modes=measurement.modes.sum(axis=0, keepdims=True),
        noise=measurement.noise * np.sqrt(len(measurement.modes)),
    )
    even = Illumination(np.ones((1, 1, truth.shape[1])))
    blind, known = (
        fit.absorption / usual_level(fit.absorption, fit.exposure)
        for fit in (fit_area(summed, even), fit_area(measurement, plate.light))
    )
    height_in = 0.85 * mpl.rcParams["figure.figsize"][0]
    figure, panels = style.new_figure("ab;cd", height_in, sharex=True, sharey=True)
    side_mm, scale = len(truth) * measurement.plate.pixel_mm, LogNorm(0.25, 8, clip=True)
    pictures = {
        "a": ("Truth", truth),
        "b": ("One thermogram", thermogram / thermogram.max()),
        "c": ("Blind", blind),
        "d": ("Known light", known),
    }
    for letter, (title, values) in pictures.items():
        look = {"cmap": "inferno"} if letter == "b" else {"norm": scale}
        image = panels[letter].imshow(values, extent=(0, side_mm, side_mm, 0), **look)
        panels[letter].set(title=f"({letter}) {title}", xlabel="x (mm)", ylabel="y (mm)")
        panels[letter].label_outer()
        if letter == "b":
            figure.colorbar(image, shrink=0.9, label="Rise over the largest")
    bar = figure.colorbar(image, shrink=0.9, label="Absorption, sound metal = 1", format="%g")
    bar.set_ticks([0.25, 0.5, 1, 2, 4, 8])
    bar.minorticks_off()
    return figure
