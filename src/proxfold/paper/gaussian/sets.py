"""The test sets of case 1 on disk, and scoring any method on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from proxfold.base.streams import stream
from proxfold.gaussian.problem import Draws
from proxfold.paper.gaussian.settings import SetsToDraw
from proxfold.paper.nmse import Errors


@dataclass(frozen=True)
class Sets:
    """The matrix, the test sets, and a sample of training data."""

    settings: SetsToDraw
    matrix: np.ndarray
    draws: Draws
    training: Draws

    @classmethod
    def draw(cls, settings: SetsToDraw) -> Self:
        """Draw from the test stream, and the sample from the training stream."""
        problem, matrix = settings.problem, settings.problem.matrix()
        test = problem.draw(matrix, stream(problem.seed, "test"), settings.sets)
        training = problem.draw(matrix, stream(problem.seed, "training", 0), settings.shown_batch)
        return cls(settings, matrix, test, training)

    def save(self, path: Path) -> None:
        """Write the sets and their settings to an ``.npz`` file."""
        np.savez(path, self.settings.model_dump_json(), self.matrix, *self.draws, *self.training)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what ``save`` wrote."""
        text, matrix, *arrays = np.load(path).values()
        settings = SetsToDraw.model_validate_json(text.item())
        return cls(settings, matrix, Draws(*arrays[:2]), Draws(*arrays[2:]))

    def score(self, method: str, layers: Sequence[int], estimates: Iterable[np.ndarray]) -> Errors:
        """Return the errors of one estimate of all test signals for each of these depths."""
        errors = [energies(estimate - self.draws.signals) for estimate in estimates]
        return Errors(method, "signal", layers, np.array(errors), energies(self.draws.signals))


def energies(signals: np.ndarray) -> np.ndarray:
    """Return each signal's sum of squares."""
    return np.square(signals, dtype=float).sum(axis=(-2, -1))
