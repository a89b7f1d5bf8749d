"""Diagrams in place of the paper's Figures 1 and 7, to the scale of the configured specimen."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from proxfold.paper import style
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.simulation.specimen import Specimen

_METAL = "0.85"


def setup_diagram(plate: Plate, specimen: Specimen) -> Figure:
    """Return the heated face under the laser array, and a section through the plate."""
    figure, axes = style.new_figure("a;b", 3.9, sharex=True)
    face, section, thickness = axes["a"], axes["b"], plate.thickness_mm
    centre = specimen.pairs_mm[len(specimen.gaps_mm) // 2].mean()
    offsets = (np.arange(specimen.lines) - (specimen.lines - 1) / 2) * specimen.line_pitch_mm
    lefts = centre + offsets - specimen.line_mm / 2
    span = lefts[-1] + specimen.line_mm - lefts[0]

    _front(face, plate, specimen)
    face.set_title("(a) Heated face, with the laser lines of one shot")
    face.add_patch(Rectangle((lefts[0], 0.2), span, 0.6, fill=False, edgecolor=style.RED, ls="--"))
    face.text(
        lefts[0] + span / 2, 1.03, f"Array of {specimen.lines} lines", ha="center", color=style.RED
    )

    width = specimen.columns * plate.pixel_mm
    section.add_patch(Rectangle((0, 0), width, thickness, color=_METAL))
    for left, right in specimen.pairs_mm.reshape(-1, 2):
        section.plot([left, right], [0, 0], color="black", linewidth=3, solid_capstyle="butt")
    # Any choice of lines would do: each shot has its own.
    for left in lefts[np.arange(specimen.lines) % 3 != 1]:
        laser: dict[str, Any] = {"color": style.RED, "alpha": 0.7, "linewidth": 0}
        face.add_patch(Rectangle((left, 0.2), specimen.line_mm, 0.6, **laser))
        section.add_patch(Rectangle((left, -thickness), specimen.line_mm, thickness * 0.9, **laser))
    section.text(
        lefts[0] - 1, -thickness / 2, f"Laser, {plate.pulse_s:g} s", ha="right", color=style.RED
    )
    filmed, away = (thickness, 1) if plate.geometry == "transmission" else (0, -1)
    section.annotate(
        f"Infrared camera, {specimen.frame_rate_hz:g} Hz, {plate.pixel_mm:g} mm a pixel",
        (0.8 * width, filmed),
        (0.8 * width, filmed + away * 0.8 * thickness),
        ha="center",
        arrowprops={"arrowstyle": "<-", "color": "black"},
    )
    section.set(title="(b) Section", xlabel="Position (mm)", ylabel="Depth (mm)")
    section.set(ylim=(2 * thickness, -1.1 * thickness), yticks=[0, thickness])
    return figure


def faces_diagram(plate: Plate, specimen: Specimen) -> Figure:
    """Return the front with its stripes and gaps, and the rear with its marker line."""
    figure, axes = style.new_figure("a;b", 3.0, sharex=True)
    _front(axes["a"], plate, specimen)
    axes["a"].set_title(f"(a) Front: pairs of {specimen.stripe_mm:g} mm stripes, and their gaps")
    for pair, gap in zip(specimen.pairs_mm, specimen.gaps_mm, strict=True):
        axes["a"].text(pair.mean(), 1.03, f"{gap:g} mm", ha="center")
    _face(axes["b"], plate, specimen)
    axes["b"].set(title="(b) Rear, in the same coordinates", xlabel="Position (mm)")
    if marker := specimen.marker:
        left = marker.position_mm - marker.width_mm / 2
        axes["b"].add_patch(Rectangle((left, 0), marker.width_mm, 1, color=style.BLUE))
        axes["b"].text(left, 1.03, f"Marker line at {marker.position_mm:g} mm", ha="center")
    return figure


def _face(axes: Axes, plate: Plate, specimen: Specimen) -> None:
    width = specimen.columns * plate.pixel_mm
    axes.add_patch(Rectangle((0, 0), width, 1, color=_METAL))
    axes.set(xlim=(0, width), ylim=(0, 1.2), yticks=[])
    axes.spines["left"].set_visible(False)


def _front(axes: Axes, plate: Plate, specimen: Specimen) -> None:
    _face(axes, plate, specimen)
    for left, right in specimen.pairs_mm.reshape(-1, 2):
        axes.add_patch(Rectangle((left, 0), right - left, 1, color="black", linewidth=0))
