"""What the unfolded networks of both cases share: a recipe, its training and its file."""

import csv
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Self

import keras
import numpy as np

from proxfold.base.settings import Settings
from proxfold.base.streams import Stream
from proxfold.core.backend import Tensor, array, compiled
from proxfold.learning.model_file import ModelFile
from proxfold.learning.stages import stages_of
from proxfold.learning.training import Batch, train
from proxfold.learning.unfolded import Unfolded

# Fewer sets would end Algorithm 4's stages by chance.
_LEAST_VALIDATION_SETS = 16
# From about here on, Adam's passes over the weights cost more than fusing them does.
_MANY_WEIGHTS = 200_000


class Trainee(ABC):
    """A recipe's network, at its initial values until it is trained or loaded."""

    kind: ClassVar[str]
    recipe_type: ClassVar[type[Settings]]

    def __init__(self, recipe: Any) -> None:
        self.recipe = recipe
        self.network = self._build()
        self._compiled: dict[bool, Callable[..., Any]] = {}

    @abstractmethod
    def _build(self) -> Unfolded:
        """Return the network at its initial values."""

    @abstractmethod
    def batch(self, name: Stream, step: int) -> Batch:
        """Return the data and the signals of one step."""

    def training_network(self) -> Unfolded:
        """Return the network that ``batch`` suits: this one, or a cheaper one with its weights."""
        return self.network

    def train(self, checkpoint: Path | None = None) -> list[dict[str, Any]]:
        """Train on fresh draws of the problem, and return the history."""
        self._compiled.clear()
        network, schedule = self.training_network(), self.recipe.schedule
        steps = range(math.ceil(_LEAST_VALIDATION_SETS / schedule.batch))
        data, signals = zip(*(self.batch("validation", step) for step in steps), strict=True)
        history = train(
            network,
            stages_of(network, schedule, fuse=network.count_params() > _MANY_WEIGHTS),
            lambda step: self.batch("training", step),
            validation=(np.concatenate(data), np.concatenate(signals)),
            checkpoint=checkpoint,
        )
        self.network.set_weights(network.get_weights())
        return history

    def train_into(self, folder: Path, checkpoint: Path | None = None) -> None:
        """Train, and write ``model.npz`` and ``history.csv``."""
        history = self.train(checkpoint)
        self.save(folder / "model.npz")
        with (folder / "history.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, history[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(history)

    def _estimates(self, data: np.ndarray, every_layer: bool) -> list[np.ndarray]:
        """Return each layer's estimate, or the last alone."""
        if every_layer not in self._compiled:
            # As constants, the weights' filters are worked out once and not in every call.
            weights = list(zip(self.network.weights, self.network.get_weights(), strict=True))

            def frozen(data: Tensor) -> list[Tensor]:
                with keras.StatelessScope(weights):
                    return list(self.network.estimates(data))[0 if every_layer else -1 :]

            self._compiled[every_layer] = compiled(frozen)
        return [array(x) for x in self._compiled[every_layer](np.asarray(data, np.float32))]

    def save(self, path: str | Path) -> None:
        """Store the network with its operator and its training settings."""
        settings = self.recipe.model_dump(mode="json")
        ModelFile(self.kind, settings, self.network.get_weights()).save(Path(path))

    @classmethod
    def load(cls, model: str | Path | ModelFile) -> Self:
        """Build a stored network."""
        file = model if isinstance(model, ModelFile) else ModelFile.load(model, cls.kind)
        trainee = cls(cls.recipe_type.parse(file.settings, file.source))
        file.restore(trainee.network)
        return trainee
