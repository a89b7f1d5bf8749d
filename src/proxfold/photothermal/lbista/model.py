"""A network for one point spread function: how it starts, what it trains on, and its use."""

from functools import partial

import numpy as np

from proxfold.base.errors import InputError
from proxfold.base.streams import Stream, stream
from proxfold.core.cosine import cosine_basis
from proxfold.learning.layered import Layered
from proxfold.learning.model import UnfoldedModel
from proxfold.learning.schedule import Batch
from proxfold.learning.unfolded import Unfolded, block_network
from proxfold.photothermal.lbista.filters import Cosines, FreeFilters, SmoothFilters
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.problem import Sampler
from proxfold.photothermal.recipe import MODEL_KIND, Recipe
from proxfold.photothermal.rotation import keep, principal_directions, representative_shots, rotate

_MAX_BASIS = 2**28


class Lbista(UnfoldedModel):
    """A network for one point spread function."""

    kind, recipe_type = MODEL_KIND, Recipe
    recipe: Recipe

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.sampler = recipe, Sampler(recipe.problem, recipe.filters.margin)
        columns, band = recipe.problem.columns, len(self.sampler.gains)
        free = columns if recipe.filters.bands is None else round(recipe.filters.bands * band)
        self._modes = min(max(free, band), columns)
        # The grid must hold every mode that the filters act on.
        self._cells = max(round(columns / recipe.pixels_per_cell), self._modes)
        if self._modes * columns > _MAX_BASIS:
            raise InputError(
                f"filters on {self._modes} modes of {columns} columns need more than "
                f"{4 * _MAX_BASIS >> 30} GiB; set filters.bands, or use fewer columns"
            )
        super().__init__(recipe, self._on_grid(columns))
        self._rotate = keep if recipe.architecture.clips else rotate

    @classmethod
    def least_weights(cls, recipe: Recipe) -> int:
        """Return a count of the thresholds, and of the gains if S has one for each column."""
        architecture, filters = recipe.architecture, recipe.filters
        gains = 0 if filters.wiener or filters.bands else recipe.problem.columns
        return architecture.layers + gains * (1 if architecture.tied else architecture.layers)

    def __call__(self, modes: np.ndarray) -> np.ndarray:
        """Return the signal, (shots, columns), from modes of shape (shots, Q or more)."""
        rotated, back = self._rotate(self._in_band(modes))
        return back(self.network(np.float32(rotated)))

    def layers(self, modes: np.ndarray) -> list[np.ndarray]:
        """Return the signal after each layer."""
        rotated, back = self._rotate(self._in_band(modes))
        return [back(estimate) for estimate in self.network.estimates(np.float32(rotated))]

    def measure(self, measurement: Measurement) -> np.ndarray:
        """Return the signal of thermograms in any unit of temperature."""
        scale = measurement.scale_to(self.sampler.typical_norm)
        return self(measurement.modes * scale) / scale

    def pattern(self, measurement: Measurement) -> np.ndarray:
        """Return the signal's mean over the shots, which stands for the absorption."""
        return self.measure(measurement).mean(axis=0)

    def batch(self, name: Stream, step: int) -> Batch:
        """Return modes and signals, each with shape (batch, directions, …)."""
        rng = stream(self.recipe.seed, name, step)
        examples = [self._example(rng) for _ in range(self.recipe.schedule.batch)]
        modes, signals = zip(*examples, strict=True)
        return np.stack(modes), self._cell_means(np.stack(signals))

    def training_network(self) -> Layered:
        """Return the network on the grid of cells. Its weights mean the same on any grid."""
        if self._cells == self.recipe.problem.columns:
            return self.network
        network = self._on_grid(self._cells)
        network.weights = self.weights
        return network

    def _cell_means(self, signals: np.ndarray) -> np.ndarray:
        columns = signals.shape[-1]
        if self._cells == columns:
            return signals
        edges = np.linspace(0, columns, self._cells + 1).round().astype(int)
        return np.add.reduceat(signals, edges[:-1], axis=-1) / np.diff(edges).astype(np.float32)

    def _in_band(self, modes: np.ndarray) -> np.ndarray:
        return modes[:, : len(self.sampler.gains)].astype(np.float32)

    def _example(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        pattern, light, modes = self.sampler.draw(rng)
        shots, directions = len(modes), self.recipe.directions or len(modes)
        if directions < shots and len(light) == 1:
            mix = representative_shots(shots, directions)
            return mix @ modes, mix.sum(axis=1, keepdims=True) * self.sampler.signal(pattern, light)
        if directions < shots and not self.recipe.architecture.clips:
            mix = principal_directions(modes, directions)
            return mix @ modes, self.sampler.mixed_signal(pattern, light, mix)
        return modes, np.broadcast_to(self.sampler.signal(pattern, light), (shots, len(pattern)))

    def _on_grid(self, cells: int) -> Unfolded:
        recipe, gains = self.recipe, self.sampler.gains
        problem, filters = recipe.problem, recipe.filters
        cosines = Cosines(self._modes, problem.columns, cells)
        if not filters.wiener:
            descent = partial(FreeFilters, cosines, gains, filters.step)
            return block_network(recipe.architecture, descent, filters.threshold)
        # The signal's power in a low mode is about its mean times the width of a stripe. The
        # factors were chosen on validation data; training is not sensitive to them.
        power = problem.mean_heat * problem.pixels(problem.scene.defect_width_mm)
        wiener = gains / (gains**2 + 5 * problem.noise**2 / power)
        threshold = 0.3 * np.sqrt(problem.scene.shots * problem.lit_share)
        # A threshold above all of B ∗ y, as for narrow stripes, would leave no gradient at all.
        draws = (self.sampler.draw(stream(recipe.seed, "validation", 2, i)) for i in range(5))
        basis = cosine_basis(len(gains), problem.columns)
        peaks = [np.linalg.norm(wiener * draw.modes @ basis, axis=0).max() for draw in draws]
        threshold = min(threshold, 0.9 * np.median(peaks))
        smooth = partial(SmoothFilters, cosines, gains, wiener, filters.gain_limit)
        return block_network(recipe.architecture, smooth, threshold, 2 * threshold)
