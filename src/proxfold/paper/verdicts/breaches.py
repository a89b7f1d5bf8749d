"""The assumptions that a plate can break, one function for each."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from proxfold.paper.verdicts.scenes import (
    FINE,
    Feature,
    Scene,
    line_scan,
    lines,
    ordinary_scene,
    spread_evenly,
    stripes,
)

Generator = np.random.Generator
ORDINARY = "ordinary"


def coarse_scan(rng: Generator) -> Scene:
    """The line moves by 1.5 to 4 times its width."""
    scene = ordinary_scene(rng)
    centres = np.linspace(*scene.scanned, int(rng.integers(16, 36)))
    width = (centres[1] - centres[0]) / rng.uniform(1.5, 4)
    scene.light = lines(scene.points, centres, width, rng.uniform(0.15, 0.4))
    scene.features = scene.features[: rng.integers(0, 3)]
    return scene


def uneven_light(rng: Generator) -> Scene:
    """A Gaussian beam, down to between a half and a tenth at an end."""
    scene = ordinary_scene(rng)
    offsets = scene.points - np.mean(scene.scanned) - rng.uniform(-2, 2)
    reach = np.abs(np.interp(scene.scanned, scene.points, offsets)).max()
    scene.light *= rng.uniform(0.1, 0.5) ** ((offsets / reach) ** 2)
    return scene


def unsteady_power(rng: Generator) -> Scene:
    """The power changes by 10 to 25% from shot to shot."""
    scene = ordinary_scene(rng)
    scene.light *= rng.lognormal(0, rng.uniform(0.1, 0.25), (len(scene.light), 1))
    return scene


def texture(rng: Generator) -> Scene:
    """Sound metal's absorption varies by 5 to 12%."""
    scene = ordinary_scene(rng)
    length = rng.uniform(0.1, 0.6) * FINE / scene.pixel
    field = ndimage.gaussian_filter1d(rng.standard_normal(len(scene.points)), length)
    scene.texture = np.exp(rng.uniform(0.05, 0.12) * (field / field.std()).clip(-2.5, 2.5))
    return scene


def faint_defects(rng: Generator) -> Scene:
    """Contrasts of 1.55 to 2.5."""
    scene = ordinary_scene(rng)
    scene.features = stripes(rng, scene, int(rng.integers(1, 5)), (0.3, 1.3), (1.55, 2.5))
    return scene


def dark_defects(rng: Generator) -> Scene:
    """Defects absorb 1.55 to 7 times less."""
    scene = ordinary_scene(rng)
    scene.features = stripes(rng, scene, int(rng.integers(1, 5)), (0.3, 1.3), (1 / 7, 1 / 1.55))
    return scene


def wide_patch(rng: Generator) -> Scene:
    """One patch covers 25 to 60% of the lit metal, and absorbs more or less."""
    scene = ordinary_scene(rng)
    width = rng.uniform(0.25, 0.6) * np.diff(scene.scanned)[0]
    left = rng.uniform(scene.scanned[0] + 1, scene.scanned[1] - 1 - width)
    contrast = spread_evenly(rng, 1.6, 8) ** (1 if rng.random() < 0.7 else -1)
    scene.features = [Feature(left, left + width, contrast)]
    return scene


def spots(rng: Generator) -> Scene:
    """Black discs of half a thickness or more, and a stripe that ends."""
    scene = ordinary_scene(rng, video=True)
    height = rng.uniform(3.5, 5)
    scene.rows, scene.times = round(height / scene.pixel), scene.times[:26]
    scene.features = stripes(rng, scene, 3, (0.5, 1.2), (4, 8))
    for number, feature in enumerate(scene.features):
        length = feature.right - feature.left if number else rng.uniform(1, 2.5)
        top = rng.uniform(0.4, height - 0.4 - length)
        scene.features[number] = feature._replace(rows=(top, top + length))
    return scene


def _flawed(
    rng: Generator, widths: tuple[float, float], depths: tuple[float, float], front: bool = False
) -> Scene:
    """Put one flaw into a plate with at most one stripe."""
    scene = ordinary_scene(rng, "reflection" if front else None, video=True)
    width = rng.uniform(*widths)
    left = rng.uniform(scene.scanned[0] + 1, scene.scanned[1] - 1 - width)
    scene.features = [
        *scene.features[: rng.integers(0, 2)],
        Feature(left, left + width, depths=depths),
    ]
    return scene


def void(rng: Generator) -> Scene:
    """A void of 0.6 to 2 thicknesses across."""
    top = rng.uniform(0.15, 0.55)
    return _flawed(rng, (0.6, 2), (top, top + rng.uniform(0.15, 0.35)))


def flat_bottom_hole(rng: Generator) -> Scene:
    """A hole from the rear face leaves 30 to 70% of the wall."""
    return _flawed(rng, (1, 2.5), (rng.uniform(0.3, 0.7), 2), front=True)


def delamination(rng: Generator) -> Scene:
    """A thin gap along the plate, 1 to 3 thicknesses wide."""
    top = rng.uniform(0.2, 0.65)
    return _flawed(rng, (1, 3), (top, top + 0.07))


def crack(rng: Generator) -> Scene:
    """A crack from just below the heated face, through half of the wall or more."""
    scene = _flawed(rng, (0.09, 0.1), (0.01, rng.uniform(0.5, 0.9)), front=True)
    scene.light = line_scan(rng, scene)
    return scene


def one_flash(rng: Generator) -> Scene:
    """A single even flash on a plate with a hole."""
    scene = flat_bottom_hole(rng)
    scene.light, scene.scanned = np.ones((1, len(scene.points))), (0, scene.columns * scene.pixel)
    return scene


def masks(rng: Generator) -> Scene:
    """A mask over an edge of a defect, as wide as may be bridged, or over some rows."""
    scene = ordinary_scene(rng)
    edge = scene.features[0].left if scene.features else np.mean(scene.scanned)
    widest = max(
        int((1 / 3 if scene.plate.geometry == "transmission" else 1 / 12) / scene.pixel), 2
    )
    first = round(edge / scene.pixel) - int(rng.integers(0, widest))
    some_rows = {"rows": [0, 1], "columns": [first - 10, first + 30]}
    scene.keys["masks"] = [
        {"columns": [first, first + widest]} if rng.random() < 0.7 else some_rows
    ]
    return scene


def cut_region(rng: Generator) -> Scene:
    """The region of interest ends on warm metal."""
    scene = ordinary_scene(rng)
    ends = np.add(scene.scanned, rng.uniform(0.2, 1.5, 2) * [1, -1])
    scene.keys["columns"] = np.round(ends / scene.pixel).astype(int).tolist()
    return scene


def paint_emissivity(rng: Generator) -> Scene:
    """On the heated face, the defects also radiate 1.5 to 5 times more."""
    scene = ordinary_scene(rng, "reflection", video=True)
    scene.features = stripes(rng, scene, int(rng.integers(1, 5)), (0.3, 1.3), (3.5, 10))
    scene.emissivity = spread_evenly(rng, 1.5, 5)
    return scene


def wrong_setup(rng: Generator) -> Scene:
    """The stated thickness or diffusivity is off by 5 to 50%."""
    scene = ordinary_scene(rng, video=True)
    key = "thickness_mm" if rng.random() < 0.5 else "diffusivity_mm2_s"
    scene.keys[key] = getattr(scene.plate, key) * (1 + spread_evenly(rng, 0.05, 0.5)) ** rng.choice(
        [-1, 1]
    )
    return scene


def radiance(rng: Generator) -> Scene:
    """The camera reads radiance, up to a quarter more than is linear at the hottest place."""
    scene = ordinary_scene(rng)
    scene.curvature = rng.uniform(0.05, 0.25 if scene.plate.geometry == "reflection" else 0.1)
    return scene


def lost_frames(rng: Generator) -> Scene:
    """Up to a fifth of the shots lose a frame, without time stamps."""
    scene = ordinary_scene(rng, video=True)
    scene.lost_frames = rng.uniform(0.03, 0.2)
    return scene


def background(rng: Generator) -> Scene:
    """Thermograms with an offset that the set-up does not state, and a flat shot."""
    scene = ordinary_scene(rng, video=False)
    scene.background = True
    return scene


BREACHES: dict[str, Callable[[Generator], Scene]] = {
    breach.__name__: breach
    for breach in (
        *(coarse_scan, uneven_light, unsteady_power, texture),
        *(faint_defects, dark_defects, wide_patch, spots),
        *(void, flat_bottom_hole, delamination, crack, one_flash),
        *(masks, cut_region, paint_emissivity, wrong_setup, radiance, lost_frames, background),
    )
}
KINDS = {ORDINARY: ordinary_scene, **BREACHES}
