"""One square plate: the truth, what the camera sees, and the maps without and with its light."""

from dataclasses import replace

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
    noise = np.sqrt(np.mean(thermogram**2)) * 10 ** (-study.specimen.snr_db / 20)
    thermogram += stream(study.seed, study.stream).normal(0, noise, truth.shape)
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
    figure, panels = style.new_figure("ab;cd", 8, restack=False)
    pictures = {
        "a": ("Truth", truth),
        "b": ("One thermogram", thermogram),
        "c": ("Blind", blind),
        "d": ("Known light", known),
    }
    for letter, (title, values) in pictures.items():
        look = {"cmap": "inferno"} if letter == "b" else {"norm": LogNorm(0.25, 8, clip=True)}
        image = panels[letter].imshow(values, **look)
        panels[letter].set_title(f"({letter}) {title}")
        panels[letter].set_axis_off()
    bar = figure.colorbar(image, ax=list(panels.values()), location="bottom", shrink=0.8, aspect=40)
    bar.set_ticks([0.25, 0.5, 1, 2, 4, 8], labels=["¼", "½", "1", "2", "4", "8"])
    bar.set_label("Absorption, sound metal = 1")
    bar.minorticks_off()
    return figure
