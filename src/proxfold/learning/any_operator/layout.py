"""Users' signals and data, of any shape, real or complex, as the real arrays that networks take.

    signals   (sets, shots, N), which a reshape turns into (sets, block size, positions)
    data      (sets, shots, M)

A complex value becomes its two parts, which lie in the same block.
"""

import math
from typing import Self

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.core.adapters import Linear, MatrixFree

MAX_VALUES = 2**26


class Layout(Settings):
    """How one set is arranged and scaled.

    Attributes:
        shape: Of one signal.
        data_shape: Of its data.
        block: This many neighbours along the last axis are zero together.
        shots: A set is this many signals with the same zeros, along an axis of its own.
        signal_unit: Signals are divided by this.
        data_unit: Data are divided by this.
    """

    shape: tuple[PositiveInt, ...] = Field(min_length=1)
    data_shape: tuple[PositiveInt, ...] = Field(min_length=1)
    block: PositiveInt = 1
    shots: PositiveInt | None = None
    complex_signals: bool = False
    complex_data: bool = False
    signal_unit: PositiveFloat = 1.0
    data_unit: PositiveFloat = 1.0

    @model_validator(mode="after")
    def _blocks_fit(self) -> Self:
        if self.shape[-1] % self.block:
            raise ValueError(f"{self.shape[-1]} values do not divide into blocks of {self.block}")
        if math.prod(self.blocks) > MAX_VALUES:
            raise ValueError(f"one example must not have more than {MAX_VALUES} values")
        return self

    @property
    def size(self) -> int:
        """N."""
        return math.prod(self.shape) * (1 + self.complex_signals)

    @property
    def measurements(self) -> int:
        """M."""
        return math.prod(self.data_shape) * (1 + self.complex_data)

    @property
    def positions(self) -> int:
        """The number of blocks."""
        return math.prod(self.shape) // self.block

    @property
    def blocks(self) -> tuple[int, int]:
        """The block size, over all shots, and the positions."""
        return (self.shots or 1) * self.size // self.positions, self.positions

    def of_one_set(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        """Return the shape of a signal or its data, with the axis of the shots if there is one."""
        return (self.shots, *shape) if self.shots else shape

    def require_kind(self, data: np.ndarray, signals: np.ndarray | float = 0) -> None:
        """Refuse complex values where the first examples were real."""
        if (
            np.iscomplexobj(data) > self.complex_data
            or np.iscomplexobj(signals) > self.complex_signals
        ):
            raise InputError("these values are complex, but the network's first examples were real")

    def in_sets(self, packed: np.ndarray) -> np.ndarray:
        """Give packed rows the axes (sets, shots)."""
        return packed.reshape(-1, self.shots or 1, packed.shape[-1])

    def pack_signals(self, signals: np.ndarray) -> np.ndarray:
        """Map (..., *shape) to (rows, N)."""
        blocks = signals.reshape(-1, self.positions, self.block).swapaxes(1, 2)
        return _packed(blocks / self.signal_unit, self.complex_signals)

    def unpack_signals(self, packed: np.ndarray) -> np.ndarray:
        """Map (..., N) to (rows, *shape)."""
        values = _joined(packed.reshape(-1, self.size), self.complex_signals) * self.signal_unit
        return (
            values.reshape(-1, self.block, self.positions).swapaxes(1, 2).reshape(-1, *self.shape)
        )

    def pack_data(self, data: np.ndarray) -> np.ndarray:
        """Map (..., *data_shape) to (rows, M)."""
        rows = data.reshape(-1, math.prod(self.data_shape))
        return _packed(rows / self.data_unit, self.complex_data)

    def packed_operator(self, operator: Linear) -> MatrixFree:
        """Return the operator from packed signals to packed data."""

        def forward(packed: np.ndarray) -> np.ndarray:
            return self.pack_data(operator.forward(self.unpack_signals(packed)))

        def adjoint(packed: np.ndarray) -> np.ndarray:
            data = _joined(packed, self.complex_data)
            back = operator.adjoint(data.reshape(-1, *self.data_shape))
            return self.pack_signals(back) * (self.signal_unit**2 / self.data_unit)

        return MatrixFree(forward, adjoint, [self.size], [self.measurements])


def _packed(values: np.ndarray, is_complex: bool) -> np.ndarray:
    parts = [values.real, values.imag] if is_complex else [values.real]
    return np.concatenate(parts, axis=1, dtype=np.float32).reshape(len(values), -1)


def _joined(packed: np.ndarray, is_complex: bool) -> np.ndarray:
    half = packed.shape[1] // 2
    return packed[:, :half] + 1j * packed[:, half:] if is_complex else packed
