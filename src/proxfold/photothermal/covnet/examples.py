"""Training examples for a range of plates: a scene, filmed, and what should be found in it."""

import numpy as np
from scipy import ndimage, sparse

from proxfold.base.streams import stream
from proxfold.core.cosine import cosine_basis
from proxfold.photothermal.covnet.cameras import Camera, draw_camera
from proxfold.photothermal.covnet.moments import (
    CELLS_PER_MODE,
    CELLS_PER_THICKNESS,
    POINTS_PER_CELL,
    Moments,
    Shots,
    amplitudes,
    cells_across,
    moments_of,
    stacked,
)
from proxfold.photothermal.covnet.recipe import PlateRecipe
from proxfold.photothermal.covnet.scenes import NARROWEST_GAP, draw_light, draw_stripes, log_uniform
from proxfold.photothermal.simulation.specimen import coverage

LIT_SHARE = 0.25
"""A place counts as lit if it gets this share of the light that the scanned area gets."""
_POINT = 1 / (CELLS_PER_THICKNESS * POINTS_PER_CELL)


class Examples:
    """Draws windows of one width, as if cut from plates of any width in the range."""

    def __init__(
        self, recipe: PlateRecipe, width: float, gaps: tuple[float, float] | None = None
    ) -> None:
        self.conditions = recipe.conditions
        self.cells = cells_across(width)
        self.points = self.cells * POINTS_PER_CELL
        self.width = self.cells / CELLS_PER_THICKNESS
        modes = self.cells // CELLS_PER_MODE
        self._atoms = cosine_basis(modes, self.points).T / np.sqrt(POINTS_PER_CELL)
        cameras = [
            draw_camera(stream(recipe.seed, "operator", self.cells, i), self.conditions, self.cells)
            for i in range(recipe.cameras)
        ]
        self._groups = [(cameras, NARROWEST_GAP)]
        if gaps:
            kinds = ([each for each in cameras if each.video == video] for video in (True, False))
            self._groups = [(kind, gap) for kind, gap in zip(kinds, gaps, strict=True) if kind]

    def batch(self, rng: np.random.Generator, size: int) -> tuple[tuple, np.ndarray]:
        """Return the network's inputs, and its targets with shape (size, points, 2)."""
        draws = (self._draw(rng, *self._groups[i % len(self._groups)]) for i in range(size))
        moments, targets = zip(*draws, strict=True)
        return stacked(list(moments)), np.stack(targets)

    def _draw(
        self, rng: np.random.Generator, cameras: list[Camera], gap: float
    ) -> tuple[Moments, np.ndarray]:
        """Return one example, and for each point the share of lit stripe and whether it is lit."""
        fewest, most = self.conditions.shots
        shots = round(
            log_uniform(rng, fewest, most if rng.random() < 0.3 else min(10 * fewest, most))
        )
        # On a wider plate, many shots fall outside the window.
        share = log_uniform(rng, min(self.width / self.conditions.width[1], 1), 1) ** rng.random()
        light = draw_light(rng, self.width, max(round(share * shots), min(shots, 24)))
        steps = self._steps(rng, light.edges, shots)
        lit = -np.cumsum(steps.sum(axis=0))[:-1] >= LIT_SHARE * light.level * len(light.edges)
        stripes, absorption = self._absorption(rng, gap)
        # A line's modes are the difference of this integral between its two edges.
        integral = np.pad(np.cumsum(absorption[:, None] * self._atoms, axis=0), ((1, 0), (0, 0)))
        if rng.random() < 0.15:
            integral = ndimage.uniform_filter1d(integral, 2 * rng.integers(1, 5) + 1, axis=0)
        data = self._film(rng, steps @ integral, cameras[rng.integers(len(cameras))])
        # The brightest place of a wider plate may lie outside the window too.
        brighter = log_uniform(rng, 1, 1.5 if stripes.any() else 6) ** (rng.random() < 0.4)
        level, variation = (brighter * size for size in amplitudes(data, self.cells))
        targets = np.stack([stripes * lit, lit], axis=-1).astype(np.float32)
        return moments_of(data, level, variation), targets

    def _steps(self, rng: np.random.Generator, edges: np.ndarray, shots: int) -> sparse.csr_array:
        """Return (shots, points + 1), with minus the power at left edges and plus at right ones."""
        places = np.clip(np.rint(edges / _POINT), 0, self.points).astype(np.int32)
        powers = 1 + rng.uniform(0, 0.04) * rng.standard_normal((len(edges), 1, 1))
        values = np.broadcast_to(powers * [-1, 1], places.shape)
        starts = np.minimum(np.arange(shots + 1), len(edges)) * places[0].size
        return sparse.csr_array((values.ravel(), places.ravel(), starts), (shots, self.points + 1))

    def _absorption(self, rng: np.random.Generator, gap: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the stripes, and the absorption with some unevenness of metal and light."""
        each = coverage(draw_stripes(rng, self.conditions, self.width, gap), self.points, _POINT)
        stripes, (dimmest, brightest) = each.sum(axis=0), self.conditions.background
        unevenness = rng.random() ** 2
        black = (1 + 0.12 * unevenness * rng.standard_normal(len(each))) @ each
        sound = log_uniform(rng, 0.9 * dimmest, 1.15 * brightest)
        texture = 1 + 0.05 * unevenness * rng.standard_normal(self.cells).repeat(POINTS_PER_CELL)
        slow = round(self.width / 2)
        light = np.exp(self._atoms[:, :slow] @ rng.normal(0, 5 * unevenness, slow) * 0.8)
        return stripes, (black + (1 - stripes) * sound * texture) * light

    def _film(self, rng: np.random.Generator, heat: np.ndarray, camera: Camera) -> Shots:
        """Blur the heat's modes and add noise, whose size is then known only roughly."""
        modes = heat * camera.true
        low, high = self.conditions.snr_db
        # Combining frames gains some 20 dB, so video is seldom at the low end.
        snr_db = low + (high - low) * (rng.beta(2.4, 1.3) if camera.video else rng.beta(1.7, 2.5))
        noise = np.sqrt(np.sum(modes**2) / len(modes) / self.width) * 10 ** (-snr_db / 20)
        actual = noise * (rng.random() if rng.random() < 0.12 else rng.normal(1, 0.02))
        mean_noise = noise / np.sqrt(len(modes)) * max(rng.normal(1, 0.07), 1)
        if rng.random() < 0.12:
            stains = self._stains(rng, modes)
            modes = modes + stains * camera.stains
            outside = abs(camera.stains[-1]) * (rng.uniform(0.3, 1) if camera.video else 1)
            noise = np.hypot(noise, outside * np.sqrt(np.mean(stains**2)))
            mean_noise = np.hypot(mean_noise, outside * np.sqrt(np.mean(stains.mean(axis=0) ** 2)))
        modes = modes + actual * rng.standard_normal(modes.shape, np.float32)
        return Shots(modes, camera.believed, float(noise), float(mean_noise))

    def _stains(self, rng: np.random.Generator, modes: np.ndarray) -> np.ndarray:
        """Return the modes of the error from a camera's fixed pattern, or from a drawn line."""
        flaws = rng.normal(0, log_uniform(rng, 1e-4, 5e-3), self.cells)
        if rng.random() < 0.4:
            flaws *= 0.1
            flaws[rng.integers(self.cells)] = -log_uniform(rng, 0.01, 0.2)
        basis = cosine_basis(modes.shape[1], self.cells)
        return modes @ (basis * flaws @ basis.T)
