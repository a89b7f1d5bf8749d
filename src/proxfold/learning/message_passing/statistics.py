"""What a network takes from its first examples, so that it starts well with no tuning."""

from typing import Self

import numpy as np
from pydantic import Field, PositiveFloat

from proxfold.base.settings import Settings

# Denser signals gain nothing from a threshold.
_MOST_ACTIVE = 0.5
# Single precision adds about this much noise to data that have none.
_LEAST_NOISE = 1e-11


class Statistics(Settings):
    """Signals as blocks that are either zero or Gaussian, and white noise in their data.

    Attributes:
        share: Of the blocks that are active.
        power: The mean square of an active block's values.
        noise: The variance of the noise.
        nonnegative: Whether no example has a negative value.
    """

    share: float = Field(gt=0, le=_MOST_ACTIVE)
    power: PositiveFloat
    noise: PositiveFloat
    nonnegative: bool

    @classmethod
    def of(cls, blocks: np.ndarray, clean: np.ndarray, data: np.ndarray) -> Self:
        """Match the moments of signals, (sets, block size, positions), whose Ax is ``clean``."""
        size, powers = blocks.shape[1], np.mean(np.square(blocks, dtype=float), axis=1)
        share = powers.mean() ** 2 / np.mean(powers**2) * (size + 2) / size
        # Values of equal size have lighter tails than Gaussian ones, but zeros can be counted.
        share = min(share, np.mean(powers > 0), _MOST_ACTIVE)
        noise = np.mean(np.square(data - clean, dtype=float))
        return cls(
            share=share,
            power=powers.mean() / share,
            noise=noise + _LEAST_NOISE * np.mean(np.square(clean, dtype=float)),
            nonnegative=bool(blocks.min() >= 0),
        )
