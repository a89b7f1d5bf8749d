"""Learned quantities, which hold arrays except while a network is traced for training."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from proxfold.core.ops import Tensor


class Parameter:
    """A value that is stored in multiples of a fixed unit.

    Adam moves every weight by about the learning rate, whatever its size. With a unit near the
    value's size, one rate suits thresholds of 0.001 and gains of 100. A unit of 1 is plain Adam.
    """

    def __init__(self, start: ArrayLike, unit: ArrayLike = 1.0) -> None:
        self.unit = np.asarray(unit, np.float32)
        self.multiple: Tensor = np.asarray(np.asarray(start, np.float32) / self.unit)

    @property
    def value(self) -> Tensor:
        """The quantity itself."""
        return self.multiple * self.unit


def assign(parameters: Sequence[Parameter], multiples: Sequence[Tensor]) -> None:
    """Give each parameter its multiple."""
    for parameter, multiple in zip(parameters, multiples, strict=True):
        parameter.multiple = multiple


@contextmanager
def substituted(parameters: Sequence[Parameter], multiples: Sequence[Tensor]) -> Iterator[None]:
    """Let the parameters have other multiples for a while, such as a trainer's variables."""
    own = [parameter.multiple for parameter in parameters]
    assign(parameters, multiples)
    try:
        yield
    finally:
        assign(parameters, own)
