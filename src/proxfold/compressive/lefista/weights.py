"""LEFISTA's trained weights for several rates and depths, and their model file."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, PositiveInt

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.compressive.schedules import Rate
from proxfold.learning.model_file import ModelFile

RATE_EXPONENT = 0.75
"""Good thresholds fall about as this power of the rate."""


class _Contents(Settings):
    networks: Annotated[list[tuple[Rate, PositiveInt]], Field(min_length=1)]
    training: dict[str, Any]


@dataclass(frozen=True)
class LefistaWeights:
    """W, of shape (bases, side, side), by rate and number of layers."""

    networks: dict[tuple[float, int], np.ndarray]

    def at(self, rate: float, layers: int) -> np.ndarray:
        """Return the weights of the most similar network, scaled to this rate and depth."""

        def distance(key: tuple[float, int]) -> float:
            return 10 * abs(math.log(key[0] / rate)) + abs(math.log(key[1] / layers))

        near = min(self.networks, key=distance)
        return self.networks[near] * ((near[0] / rate) ** RATE_EXPONENT * near[1] / layers)

    def to_file(self, training: Settings) -> ModelFile:
        """Return the model file, which records how they were trained."""
        contents = _Contents(
            networks=list(self.networks), training=training.model_dump(mode="json")
        )
        return ModelFile("lefista", contents.model_dump(mode="json"), list(self.networks.values()))

    @classmethod
    def from_file(cls, model: ModelFile, side: int) -> Self:
        """Return a file's weights, which must be for blocks of this side."""
        keys = _Contents.parse(model.settings, model.source).networks
        shapes = {weights.shape for weights in model.weights}
        if len(keys) != len(model.weights) or len(shapes) != 1:
            raise InputError(f"{model.source}: damaged model file, its weights and settings differ")
        if (shape := shapes.pop()) != (8, side, side):
            raise InputError(
                f"this lefista model is for blocks of {shape[-1]} pixels a side, and the "
                f"measurements have {side}; ampnet takes any block"
            )
        return cls(dict(zip(keys, model.weights, strict=True)))
