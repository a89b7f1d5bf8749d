"""Random plates, lights and cameras, drawn by no code that training uses.

Lengths are in thicknesses, and times in crossing times.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import special

from proxfold.photothermal.physics.plate import Plate

FINE = 3
"""Light and absorption are drawn on this many points a pixel."""


class Feature(NamedTuple):
    """A true defect or flaw.

    Attributes:
        contrast: Of a defect; None for a flaw.
        rows: Its top and bottom; None for all rows. A defect with both is an ellipse.
        depths: Of a flaw's top and bottom.
    """

    left: float
    right: float
    contrast: float | None = None
    rows: tuple[float, float] | None = None
    depths: tuple[float, float] = (0, 0)


@dataclass
class Scene:
    """All that is filmed. A breach changes one thing about an ordinary scene.

    Attributes:
        plate: The true one.
        scanned: The ends of the light.
        light: (shots, points).
        times: Of the frames; a single one makes thermograms.
        peak_to_noise: In one pixel of one frame, were the hottest place sound metal.
        texture: A factor on the absorption, (points,).
        emissivity: Of the defects over that of sound metal.
        curvature: The reading at the hottest place lies this share above a linear camera's.
        lost_frames: The share of the shots that lose a frame.
        background: Whether the thermograms have an offset, and a flat shot among them.
        keys: Changes to the set-up.
    """

    plate: Plate
    columns: int
    rows: int
    scanned: tuple[float, float]
    light: np.ndarray
    times: np.ndarray
    peak_to_noise: float
    features: list[Feature] = field(default_factory=list)
    texture: np.ndarray | float = 1.0
    emissivity: float = 1.0
    curvature: float = 0.0
    lost_frames: float = 0.0
    background: bool = False
    keys: dict[str, Any] = field(default_factory=dict)

    @property
    def pixel(self) -> float:
        """Its width."""
        return self.plate.pixel_mm / self.plate.thickness_mm

    @property
    def points(self) -> np.ndarray:
        """The position of each point."""
        return (np.arange(FINE * self.columns) + 0.5) * self.pixel / FINE


def spread_evenly(rng: np.random.Generator, low: float, high: float) -> float:
    """Draw a number whose logarithm is uniform."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def lines(points: np.ndarray, centres: np.ndarray, width: float, softness: float) -> np.ndarray:
    """Return (..., points) for lines from flat-topped (softness 0.1) to nearly Gaussian (0.4)."""
    offsets = (points - centres[..., None]) / width
    return special.ndtr((offsets + 0.5) / softness) - special.ndtr((offsets - 0.5) / softness)


def ordinary_scene(
    rng: np.random.Generator,
    geometry: Literal["transmission", "reflection"] | None = None,
    video: bool | None = None,
) -> Scene:
    """Return an evenly scanned plate with up to four black stripes."""
    thickness_mm, diffusivity = spread_evenly(rng, 1.5, 6), spread_evenly(rng, 4, 60)
    per_thickness, width = rng.uniform(12, 18), rng.uniform(12, 17)
    pulse = spread_evenly(rng, 0.01, 0.12)
    plate = Plate(
        pixel_mm=thickness_mm / per_thickness,
        thickness_mm=thickness_mm,
        diffusivity_mm2_s=diffusivity,
        pulse_s=pulse * thickness_mm**2 / diffusivity,
        geometry=geometry or ("transmission" if rng.random() < 0.6 else "reflection"),
    )
    times = (np.arange(40) - rng.uniform(3, 5)) * rng.uniform(0.022, 0.04)
    rear = plate.geometry == "transmission"
    if not (rng.random() < 0.75 if video is None else video):
        times = np.array([rng.uniform(0.2, 0.28) + pulse / 2 if rear else pulse + 0.02])
    scene = Scene(
        plate,
        columns=round(width * per_thickness),
        rows=2,
        scanned=(rng.uniform(1, 2.5), width - rng.uniform(1, 2.5)),
        light=np.zeros(0),
        times=times,
        peak_to_noise=spread_evenly(rng, 40, 200) * (2 if len(times) == 1 else 1),
    )
    scene.light = (line_scan, _comb, _array)[rng.choice(3, p=(0.45, 0.25, 0.3))](rng, scene)
    scene.light *= 1 + 0.02 * rng.standard_normal((len(scene.light), 1))
    scene.features = stripes(rng, scene, int(rng.integers(0, 5)), (0.3, 1.3), (3.5, 10))
    scene.keys["diffusivity_mm2_s"] = diffusivity * rng.uniform(0.97, 1.03)
    return scene


def stripes(
    rng: np.random.Generator,
    scene: Scene,
    count: int,
    widths: tuple[float, float],
    contrasts: tuple[float, float],
) -> list[Feature]:
    """Return up to this many, half a thickness or more from each other and from the dark."""
    placed: list[Feature] = []
    for _ in range(count):
        width = spread_evenly(rng, *widths)
        left = rng.uniform(scene.scanned[0] + 0.5, scene.scanned[1] - 0.5 - width)
        if all(left > other.right + 0.5 or left + width < other.left - 0.5 for other in placed):
            placed.append(Feature(left, left + width, spread_evenly(rng, *contrasts)))
    return placed


def line_scan(rng: np.random.Generator, scene: Scene) -> np.ndarray:
    """One line, moved by less than its width."""
    edges = np.linspace(*scene.scanned, int(rng.integers(40, 70)))
    width = (edges[1] - edges[0]) * rng.uniform(1.3, 2.5)
    return lines(scene.points, (edges[1:] + edges[:-1]) / 2, width, rng.uniform(0.15, 0.4))


def _comb(rng: np.random.Generator, scene: Scene) -> np.ndarray:
    """A few lines far apart, moved together."""
    shots, teeth = int(rng.integers(30, 50)), int(rng.integers(2, 5))
    edges = np.linspace(*scene.scanned, shots * teeth + 1)
    centres = ((edges[1:] + edges[:-1]) / 2).reshape(teeth, shots)
    return lines(scene.points, centres, rng.uniform(0.22, 0.45), rng.uniform(0.1, 0.4)).sum(axis=0)


def _array(rng: np.random.Generator, scene: Scene) -> np.ndarray:
    """A row of lines with a random share on, at three shifts, as in the paper."""
    count = round(np.diff(scene.scanned)[0] / rng.uniform(0.35, 0.5))
    edges = np.linspace(*scene.scanned, 3 * count + 1)
    centres = np.repeat(((edges[1:] + edges[:-1]) / 2).reshape(count, 3).T, 20, axis=0)
    on = rng.random(centres.shape) < rng.uniform(0.1, 1, (len(centres), 1))
    each = lines(scene.points, centres, 2 * (edges[1] - edges[0]), 0.1)
    return (each * on[..., None]).sum(axis=1)
