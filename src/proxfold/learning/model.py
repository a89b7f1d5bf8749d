"""The one way to train, save and load a network that a recipe describes."""

import math
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from proxfold.base.settings import Settings
from proxfold.base.streams import Stream
from proxfold.learning.layered import Layered
from proxfold.learning.model_file import ModelFile
from proxfold.learning.schedule import Batch, History

# Fewer sets would end Algorithm 4's stages by chance.
_LEAST_VALIDATION_SETS = 16


class Model(ABC):
    """A recipe's network, at its initial values until it is trained or loaded.

    Only training imports Keras.

    Attributes:
        kind: What its files call it.
        recipe_type: The settings that it is built from.
    """

    kind: ClassVar[str]
    recipe_type: ClassVar[type[Settings]]
    weights: list[np.ndarray]

    def __init__(self, recipe: Any) -> None:
        self.recipe = recipe

    @abstractmethod
    def train(self, checkpoint: Path | None = None) -> History:
        """Train on fresh draws of the recipe's problem, and return the history."""

    def file(self) -> ModelFile:
        """Return the network in the form that is stored."""
        return ModelFile(self.kind, self.recipe.model_dump(mode="json"), self.weights)

    def save(self, path: str | Path) -> None:
        """Store the weights with the recipe."""
        self.file().save(Path(path))

    @classmethod
    def load(cls, model: str | Path | ModelFile) -> Self:
        """Build a stored network."""
        file = model if isinstance(model, ModelFile) else ModelFile.load(model, cls.kind)
        recipe = cls.recipe_type.parse(file.settings, file.source)
        file.require_size(cls.least_weights(recipe))
        loaded = cls(recipe)
        loaded.weights = file.weights_like(weight.shape for weight in loaded.weights)
        return loaded

    @classmethod
    @abstractmethod
    def least_weights(cls, recipe: Any) -> int:
        """Return roughly how many numbers a file must hold, and no more, without allocating."""


class UnfoldedModel(Model):
    """A model that has an estimate after each layer, and so trains by either schedule."""

    def __init__(self, recipe: Any, network: Layered) -> None:
        super().__init__(recipe)
        self.network = network

    @property
    def weights(self) -> list[np.ndarray]:
        """The network's."""
        return self.network.weights

    @weights.setter
    def weights(self, values: list[np.ndarray]) -> None:
        self.network.weights = values

    @abstractmethod
    def batch(self, name: Stream, step: int) -> Batch:
        """Return the data and the signals of one step."""

    def training_network(self) -> Layered:
        """Return the network that ``batch`` suits: this one, or a cheaper one with its weights."""
        return self.network

    def train(self, checkpoint: Path | None = None) -> History:
        """Train on fresh draws of the recipe's problem, and return the history."""
        from proxfold.learning.stages import Course

        network, schedule = self.training_network(), self.recipe.schedule
        steps = range(math.ceil(_LEAST_VALIDATION_SETS / schedule.batch))
        data, signals = zip(*(self.batch("validation", step) for step in steps), strict=True)
        course = Course(network, schedule, (np.concatenate(data), np.concatenate(signals)))
        history = course.run(lambda step: self.batch("training", step), checkpoint)
        self.weights = network.weights
        return history
