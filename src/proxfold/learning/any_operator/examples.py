"""A user's examples, as arrays or from a function, checked and dealt out in batches."""

from collections.abc import Callable
from typing import Any

import numpy as np

from proxfold.base.errors import InputError
from proxfold.base.streams import Stream, stream
from proxfold.core.adapters import numbers

Pairs = tuple[np.ndarray, np.ndarray]
"""Data and signals, with the sets along the first axis."""
Draw = Callable[[np.random.Generator, int], Any]

_MOST_HELD_OUT = 256


class Examples:
    """Training and validation examples that never overlap.

    Args:
        data: An array, or a function ``draw(rng, sets)`` that returns data and signals.
        signals: An array, unless ``data`` is a function.
        validation: Data and signals. Without them a tenth of the arrays is held out.
        seed: Of all draws.
    """

    def __init__(self, data: Any, signals: Any, validation: Any, seed: int) -> None:
        if callable(data) != (signals is None):
            raise InputError("fit takes data and signals, or one function draw(rng, sets) for both")
        self._seed, self._given = seed, None if validation is None else checked(validation)
        self._draw: Draw = data if callable(data) else self._from_arrays
        if not callable(data):
            self._arrays = checked((data, signals))
            self._rows = stream(seed, "validation").permutation(len(self._arrays[0]))
            if self._given is None:
                self._hold_out()

    def training(self, sets: int, *index: int) -> Pairs:
        """Return the sets of one step. They depend on nothing but the seed and the index."""
        return self._drawn("training", sets, *index)

    def validation(self, sets: int) -> Pairs:
        """Return the sets that were given or held out, or else draw this many."""
        return self._given or self._drawn("validation", sets)

    def _drawn(self, name: Stream, sets: int, *index: int) -> Pairs:
        return checked(self._draw(stream(self._seed, name, *index), sets))

    def _from_arrays(self, rng: np.random.Generator, sets: int) -> Pairs:
        return self._at(rng.choice(self._rows, min(sets, len(self._rows)), replace=False))

    def _hold_out(self) -> None:
        if len(self._rows) < 2:
            raise InputError("fit needs at least two examples, stacked along the first axis")
        count = min(max(len(self._rows) // 10, 1), _MOST_HELD_OUT)
        self._given, self._rows = self._at(self._rows[:count]), self._rows[count:]

    def _at(self, rows: np.ndarray) -> Pairs:
        return self._arrays[0][rows], self._arrays[1][rows]


def checked(pairs: Any) -> Pairs:
    """Return finite data and signals with one set of each in a row."""
    if not isinstance(pairs, tuple | list) or len(pairs) != 2:
        raise InputError("examples must be a pair: (data, signals)")
    data, signals = numbers(pairs[0], "the data"), numbers(pairs[1], "the signals")
    if min(data.ndim, signals.ndim) < 2 or len(data) != len(signals):
        raise InputError(
            f"data of shape {data.shape} and signals of shape {signals.shape} need the same "
            "number of examples along their first axis"
        )
    return data, signals
