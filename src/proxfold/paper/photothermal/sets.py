"""A problem's test sets on disk, and scoring any method on them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from proxfold.base.progress import Progress
from proxfold.base.streams import stream
from proxfold.paper.nmse import Errors, Scored
from proxfold.paper.photothermal.settings import SetsToDraw
from proxfold.photothermal.problem import Draw, Sampler


@dataclass(frozen=True)
class Sets:
    """The test sets, with the light packed eight pixels to a byte."""

    settings: SetsToDraw
    patterns: np.ndarray
    lights: np.ndarray
    modes: np.ndarray

    @classmethod
    def draw(cls, settings: SetsToDraw) -> Self:
        """Draw each set from its own test stream."""
        sampler, fixed = Sampler(settings.problem), settings.pattern_seed
        pattern_rng = None if fixed is None else np.random.default_rng(fixed)
        draws = [
            sampler.draw(
                stream(settings.seed, "test", index),
                sampler.pattern(pattern_rng) if pattern_rng else None,
            )
            for index in range(settings.sets)
        ]
        patterns, lights, modes = (np.stack(part) for part in zip(*draws, strict=True))
        return cls(settings, patterns, np.packbits(lights, axis=-1), modes)

    def save(self, path: Path) -> None:
        """Write the sets and their settings to an ``.npz`` file."""
        np.savez(path, self.settings.model_dump_json(), self.patterns, self.lights, self.modes)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what ``save`` wrote."""
        text, *arrays = np.load(path).values()
        return cls(SetsToDraw.model_validate_json(text.item()), *arrays)

    def __iter__(self) -> Iterator[Draw]:
        for pattern, light, modes in zip(self.patterns, self.lights, self.modes, strict=True):
            yield Draw(pattern, np.unpackbits(light, -1, len(pattern)).view(bool), modes)

    def score(
        self,
        method: str,
        layers: Sequence[int],
        estimates: Callable[[np.ndarray], Iterable[np.ndarray]],
        limit: int | None = None,
    ) -> Scored:
        """Return the errors on both targets, and the last estimate of the first set.

        Args:
            method: The name in the tables.
            layers: The depths at which the method yields.
            estimates: From modes of shape (shots, Q) to a signal of (shots, columns) at each depth.
            limit: Score only the first so many sets.
        """
        problem, sets = self.settings.problem, len(self.modes[:limit])
        sampler, progress = Sampler(problem), Progress()
        errors, energies = np.zeros((2, len(layers), sets)), np.zeros((2, sets))
        for index, (pattern, light, modes) in zip(range(sets), self, strict=False):
            signal = np.broadcast_to(sampler.signal(pattern, light), (len(modes), len(pattern)))
            energies[:, index] = energy(signal), pattern.sum()
            for depth, estimate in enumerate(estimates(modes)):
                misses = estimate - signal, problem.pattern_of(estimate) - pattern
                errors[:, depth, index] = [energy(miss) for miss in misses]
            if index == 0:
                example = estimate
            progress.report(f"{method}: test set {index + 1} of {sets}")
        targets = zip(("signal", "pattern"), errors, energies, strict=True)
        return [
            Errors(method, name, layers, error, total) for name, error, total in targets
        ], example


def energy(values: np.ndarray) -> float:
    """Return the sum of squares."""
    return float(np.vdot(values, values))
