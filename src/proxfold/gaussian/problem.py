"""Y = AX + noise, for block-sparse X (the LBISTA paper's equation 7)."""

from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from proxfold.base.settings import Settings
from proxfold.base.streams import stream

# This bounds what a model file can make us allocate.
MAX_ENTRIES = 2**26


class Draws(NamedTuple):
    """Signals X of shape (sets, block size, blocks), and their data Y of (sets, measurements)."""

    signals: np.ndarray
    data: np.ndarray


class Problem(Settings):
    """The sizes, the sparsity and the noise.

    Attributes:
        blocks: N_r.
        block_size: N_meas.
        measurements: N_d.
        pnz: The probability that a block is active.
        snr_db: Against the squared signal mean PNZ · N_r · N_meas / N_d.
        seed: Of the matrix.
    """

    blocks: PositiveInt
    block_size: PositiveInt
    measurements: PositiveInt
    pnz: float = Field(ge=1e-3, le=1)
    snr_db: float
    seed: NonNegativeInt

    @model_validator(mode="after")
    def _matrix_fits(self) -> Self:
        if self.blocks * self.block_size * max(self.measurements, self.block_size) > MAX_ENTRIES:
            raise ValueError(f"the matrix must not have more than {MAX_ENTRIES} entries")
        return self

    @property
    def noise(self) -> float:
        """The noise's standard deviation."""
        power = self.pnz * self.blocks * self.block_size / self.measurements
        return float(np.sqrt(power * 10 ** (-self.snr_db / 10)))

    def matrix(self) -> np.ndarray:
        """Return A, with shape (measurements, block size, blocks)."""
        shape = (self.measurements, self.block_size, self.blocks)
        entries = stream(self.seed, "operator").standard_normal(shape) / np.sqrt(self.measurements)
        return entries.astype(np.float32)

    def draw(self, matrix: np.ndarray, rng: np.random.Generator, sets: int) -> Draws:
        """Draw data sets. One with no active block has no NMSE, and is drawn again."""
        active = np.zeros((sets, self.blocks), bool)
        while (empty := ~active.any(axis=1)).any():
            active[empty] = rng.random((empty.sum(), self.blocks)) < self.pnz
        signals = rng.standard_normal((sets, *matrix.shape[1:]), np.float32) * active[:, None]
        noise = np.float32(self.noise) * rng.standard_normal((sets, len(matrix)), np.float32)
        return Draws(signals, np.tensordot(signals, matrix, ((1, 2), (1, 2))) + noise)
