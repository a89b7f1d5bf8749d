"""LBISTA and its relatives for thermograms: building, training, saving and applying them."""

from pathlib import Path
from typing import Any, Self

import numpy as np

from proxfold.base.streams import Stream, stream
from proxfold.core.backend import array, compiled
from proxfold.learning.model_file import ModelFile
from proxfold.learning.stages import stages_of
from proxfold.learning.training import Batch, train
from proxfold.learning.unfolded import Unfolded
from proxfold.photothermal.filters import Cosines, FilterDescent
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.problem import Sampler
from proxfold.photothermal.recipe import MODEL_KIND, Recipe
from proxfold.photothermal.rotation import keep, principal_directions, rotate, stand_ins


class Lbista:
    """A recipe's network, at its initial values until it is trained or loaded."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.sampler = recipe, Sampler(recipe.problem)
        self.network = _build(recipe, self.sampler.gains)
        self._rotate = keep if recipe.architecture.clips else rotate
        self._last = compiled(self.network.call, fuse=True)
        self._all = compiled(lambda data: list(self.network.estimates(data)))

    @classmethod
    def load(cls, model: ModelFile) -> Self:
        """Build a stored network."""
        lbista = cls(Recipe.parse(model.settings, model.source))
        model.restore(lbista.network)
        return lbista

    def save(self, path: Path) -> None:
        """Store the network with its operator and its training settings."""
        settings = self.recipe.model_dump(mode="json")
        ModelFile(MODEL_KIND, settings, self.network.get_weights()).save(path)

    def __call__(self, modes: np.ndarray) -> np.ndarray:
        """Return the signal, (shots, columns), from modes of shape (shots, Q or more)."""
        rotated, back = self._rotate(modes[:, : len(self.sampler.gains)].astype(np.float32))
        return back(array(self._last(rotated)))

    def measure(self, measurement: Measurement) -> np.ndarray:
        """Return the signal of thermograms in any unit of temperature."""
        scale = measurement.scale_to(self.sampler.typical_norm)
        return self(measurement.modes * scale) / scale

    def layers(self, modes: np.ndarray) -> list[np.ndarray]:
        """Return the signal after each layer."""
        rotated, back = self._rotate(modes[:, : len(self.sampler.gains)].astype(np.float32))
        return [back(array(estimate)) for estimate in self._all(rotated)]

    def train(self, checkpoint: Path | None = None) -> list[dict[str, Any]]:
        """Train on fresh draws of the problem, and return the history."""
        return train(
            self.network,
            stages_of(self.network, self.recipe.schedule),
            lambda step: self.batch("training", step),
            validation=self.batch("validation", 0),
            checkpoint=checkpoint,
        )

    def batch(self, name: Stream, step: int) -> Batch:
        """Return modes and signals, each with shape (batch, directions, …)."""
        rng = stream(self.recipe.seed, name, step)
        pairs = [self._example(rng) for _ in range(self.recipe.schedule.batch)]
        return tuple(np.stack(part) for part in zip(*pairs, strict=True))  # type: ignore[return-value]

    def _example(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        pattern, light, modes = self.sampler.draw(rng)
        signal = self.sampler.signal(pattern, light)
        shots, directions = len(modes), self.recipe.directions
        if directions is None or directions >= shots:
            return modes, np.broadcast_to(signal, (shots, signal.shape[1]))
        if len(light) == 1:
            mix = stand_ins(shots, directions).astype(np.float32)
            return mix @ modes, mix.sum(axis=1, keepdims=True) * signal
        if self.recipe.architecture.clips:
            return modes, signal
        mix = principal_directions(modes, directions)
        return mix @ modes, mix @ signal


def _build(recipe: Recipe, gains: np.ndarray) -> Unfolded:
    problem, filters = recipe.problem, recipe.filters
    free = problem.columns if filters.bands is None else round(filters.bands * len(gains))
    cosines = Cosines(min(max(free, len(gains)), problem.columns), problem.columns)
    if filters.wiener:
        import os

        stripe = problem.pixels(problem.scene.defect_width_mm)
        start = gains / (
            gains**2
            + float(os.environ.get("RHO", 1)) * problem.noise**2 / (problem.mean_heat * stripe)
        )
        threshold = unit = float(os.environ.get("TH", 0.1)) * np.sqrt(
            problem.scene.shots * problem.lit_share
        )
        unit *= float(os.environ.get("TU", 1))
    else:
        start, threshold, unit = filters.step * gains, filters.threshold, 1.0
    return Unfolded(
        recipe.architecture,
        lambda: FilterDescent(cosines, gains, start, filters.wiener),
        threshold,
        unit,
    )
