"""Training examples for a range of plates: a scene, filmed, and what should be found in it."""

import numpy as np
from scipy import ndimage

from proxfold.base.streams import stream
from proxfold.core.cosine import cosine_basis
from proxfold.photothermal.covnet.cameras import Camera, draw_camera
from proxfold.photothermal.covnet.lights import draw_light
from proxfold.photothermal.covnet.moments import (
    CELLS_PER_MODE,
    CELLS_PER_THICKNESS,
    POINTS_PER_CELL,
    Moments,
    ShotModes,
    amplitudes,
    cells_across,
    moments_of,
    stacked,
    wave_numbers,
)
from proxfold.photothermal.covnet.recipe import PlatePhase, PlateRecipe
from proxfold.photothermal.covnet.scenes import (
    NARROWEST_GAP,
    draw_surface,
    log_uniform,
    smooth_noise,
)

LIT_SHARE = 0.25
"""A place counts as lit if it gets this share of the light that the scanned area gets."""
_POINT = 1 / (CELLS_PER_THICKNESS * POINTS_PER_CELL)
_USUAL_SHOTS, _MOST_LIT_SHOTS = 30, 500
# The errors on varied plates are far larger, and would drown what tells a gap from none.
_VARIED_WEIGHT = 0.5


class Examples:
    """Draws a phase's windows, as if cut from plates of any width in the range."""

    def __init__(self, recipe: PlateRecipe, phase: PlatePhase) -> None:
        self.conditions, self.phase = recipe.conditions, phase
        self.cells = cells_across(phase.width)
        self.points = self.cells * POINTS_PER_CELL
        self.width = self.cells / CELLS_PER_THICKNESS
        modes = self.cells // CELLS_PER_MODE
        self._atoms = cosine_basis(modes, self.points).T / np.sqrt(POINTS_PER_CELL)
        cameras = [
            draw_camera(stream(recipe.seed, "operator", self.cells, i), self.conditions, self.cells)
            for i in range(recipe.cameras)
        ]
        self._groups = [(cameras, NARROWEST_GAP)]
        if gaps := phase.gaps:
            kinds = ([each for each in cameras if each.video == video] for video in (True, False))
            self._groups = [(kind, gap) for kind, gap in zip(kinds, gaps, strict=True) if kind]

    def batch(self, rng: np.random.Generator, size: int) -> tuple[tuple, np.ndarray]:
        """Return the network's inputs, and the targets of ``loss.plate_loss``."""
        draws = (self._draw(rng, *self._groups[i % len(self._groups)]) for i in range(size))
        moments, targets = zip(*draws, strict=True)
        return stacked(list(moments)), np.stack(targets)

    def _draw(
        self, rng: np.random.Generator, cameras: list[Camera], gap: float
    ) -> tuple[Moments, np.ndarray]:
        varied = rng.random() < self.phase.varied_share
        finest, coarsest = self.conditions.finest_pixel, self.conditions.pixel
        pixel = finest * (coarsest / finest) ** (rng.random() ** (2 if varied else 6))
        # Pixels are coarse where the plate is thin, and then lines and stripes are wide as well.
        scale = max(pixel * rng.uniform(3, 11), 1)
        if varied and scale == 1 and rng.random() < 0.1:
            scale = rng.uniform(0.45, 1)
        light, lit, shots = self._light(rng, _POINT / scale, varied)
        surface = draw_surface(rng, self.conditions, self.points, _POINT / scale, gap, varied)
        atoms = surface.absorption[:, None] * self._atoms
        if rng.random() < 0.15:
            atoms = ndimage.uniform_filter1d(atoms, 2 * rng.integers(1, 6) + 1, axis=0)
        heat = np.pad(light @ atoms.astype(np.float32), ((0, shots - len(light)), (0, 0)))
        data = self._film(rng, heat, cameras[rng.integers(len(cameras))], pixel)
        # The brightest place of a wider plate may lie outside the window too.
        black = surface.absorption.max() > 3
        brighter = log_uniform(rng, 1, 1.5 if black else 6) ** (rng.random() < 0.3)
        level, variation = (brighter * size for size in amplitudes(data, self.cells))
        logs = np.log(surface.contrasts)
        more, less = (lit * (chosen @ surface.covered) for chosen in (logs > 0, logs < 0))
        sizes = np.log(np.abs(logs)) @ surface.covered / np.maximum(surface.covered.sum(0), 1e-6)
        weight = np.full(self.points, _VARIED_WEIGHT if varied else 1)
        targets = np.stack([more, lit, less, sizes, weight], axis=-1).astype(np.float32)
        return moments_of(data, level, variation), targets

    def _light(
        self, rng: np.random.Generator, step: float, varied: bool
    ) -> tuple[np.ndarray, np.ndarray, int]:
        """Return the shots that reach the window, where it is lit, and the number of all shots."""
        fewest, most = self.conditions.shots
        low = np.clip(_USUAL_SHOTS, fewest, most) if rng.random() < 0.88 else fewest
        shots = round(log_uniform(rng, low, most if rng.random() < 0.3 else min(10 * low, most)))
        # On a wider plate, many shots fall outside the window.
        share = log_uniform(rng, min(self.width / self.conditions.width[1], 1), 1) ** rng.random()
        inside = int(np.clip(share * shots, min(shots, 24), _MOST_LIT_SHOTS))
        light, level = draw_light(rng, self.points, step, inside, varied)
        envelope = np.exp(0.2 * rng.random() ** 2 * smooth_noise(rng, self.points, 1.2 / step))
        if varied and rng.random() < 0.15:
            places = (np.arange(self.points) - self.points * rng.uniform(0.2, 0.8)) * step
            envelope *= np.exp(-0.5 * (places / log_uniform(rng, 2.3, 8)) ** 2) + 1e-6
        lit = (light.mean(axis=0) >= LIT_SHARE * level) & (envelope >= LIT_SHARE / 3)
        shots = max(min(shots, round(len(light) / share)), len(light), round(fewest))
        return light * envelope.astype(np.float32), lit, shots

    def _film(
        self, rng: np.random.Generator, heat: np.ndarray, camera: Camera, pixel: float
    ) -> ShotModes:
        """Blur the heat's modes and add noise, whose size is then known only roughly."""
        modes, unresolved = self._sampled(heat * camera.true, pixel)
        low, high = self.conditions.snr_db
        # Combining frames gains some 20 dB, so video is seldom at the low end.
        snr_db = low + (high - low) * (rng.beta(2.4, 1.3) if camera.video else rng.beta(2, 2.5))
        noise = np.sqrt(np.sum(modes**2) / len(modes) / self.width) * 10 ** (-snr_db / 20)
        actual = noise * (rng.random() if rng.random() < 0.12 else rng.normal(1, 0.02))
        mean_noise = noise / np.sqrt(len(modes)) * max(rng.normal(1, 0.07), 1)
        outside = [unresolved]
        if rng.random() < 0.12:
            stains = self._stains(rng, modes)
            modes = modes + stains * camera.stains
            outside += [stains * camera.stains[-1] * (rng.uniform(0.3, 1) if camera.video else 1)]
        # The noise is read from the highest modes, and all else that lies there counts as noise.
        for values in outside:
            noise = np.hypot(noise, np.sqrt(np.mean(values**2)))
            mean_noise = np.hypot(mean_noise, np.sqrt(np.mean(values.mean(axis=0) ** 2)))
        modes = modes + actual * rng.standard_normal(modes.shape, np.float32)
        seen = np.arange(modes.shape[1]) < round(self.width / pixel)
        return ShotModes(modes * seen, camera.believed * seen, float(noise), float(mean_noise))

    def _sampled(self, modes: np.ndarray, pixel: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the modes that pixels give, and those among the highest quarter of them."""
        modes = modes * np.sinc(wave_numbers(self.cells) * pixel / (2 * np.pi))
        columns = round(self.width / pixel)
        aliased = np.arange(columns + 1, min(modes.shape[1], 2 * columns))
        modes[:, 2 * columns - aliased] -= modes[:, aliased]
        highest = modes[:, 3 * columns // 4 : columns]
        return modes, highest if highest.size else np.zeros((1, 1))

    def _stains(self, rng: np.random.Generator, modes: np.ndarray) -> np.ndarray:
        """Return the modes of the error from a camera's fixed pattern, or from a drawn line."""
        flaws = rng.normal(0, log_uniform(rng, 1e-4, 7e-3), self.cells)
        if rng.random() < 0.4:
            flaws *= 0.1
            flaws[rng.integers(self.cells)] = -log_uniform(rng, 0.01, 0.2)
        basis = cosine_basis(modes.shape[1], self.cells)
        return modes @ (basis * flaws @ basis.T)
