"""A user's operator and first examples, turned into what a network is built from."""

from typing import Any

import numpy as np

from proxfold.base.errors import InputError
from proxfold.core.adapters import Linear, as_operator, check_adjoint
from proxfold.core.operators import Dense
from proxfold.learning.any_operator.examples import Pairs
from proxfold.learning.any_operator.kinds import Design
from proxfold.learning.any_operator.layout import Layout

# An operator with no more entries than this becomes a matrix, which is quicker and can be stored.
MAX_ENTRIES = 2**22


def layout_of(design: Design, operator: Any, examples: Pairs) -> Layout:
    """Return the layout in which these examples have a mean square of 1."""
    data, signals = examples
    first = 2 if design.shots else 1
    if design.shots and (signals.ndim < 3 or signals.shape[1] != design.shots):
        raise InputError(f"signals of shape {signals.shape} need {design.shots} shots on axis 1")
    if not (data.any() and signals.any()):
        raise InputError("the examples are all zero")
    fields = {
        "shape": signals.shape[first:],
        "data_shape": as_operator(operator, signals.shape[first:]).data_shape,
        "block": design.block,
        "shots": design.shots,
        "complex_signals": np.iscomplexobj(signals),
        "complex_data": np.iscomplexobj(data),
        "signal_unit": _rms(signals),
        "data_unit": _rms(data),
    }
    return Layout.parse(fields, "the examples")


def packed_examples(layout: Layout, examples: Pairs) -> Pairs:
    """Return data and signals as the network takes them."""
    data, signals = examples
    expected = layout.of_one_set(layout.data_shape), layout.of_one_set(layout.shape)
    if (data.shape[1:], signals.shape[1:]) != expected:
        raise InputError(
            f"an example has data of shape {data.shape[1:]} and a signal of {signals.shape[1:]}, "
            f"but the operator needs {expected[0]} and {expected[1]}"
        )
    layout.require_kind(data, signals)
    return layout.in_sets(layout.pack_data(data)), layout.in_sets(layout.pack_signals(signals))


def packed_operator(layout: Layout, operator: Any) -> Linear:
    """Return the checked operator on packed arrays, as a matrix if it is one or is small."""
    linear = as_operator(operator, layout.shape)
    if linear.data_shape != layout.data_shape:
        raise InputError(f"the operator's data are {linear.data_shape}, not {layout.data_shape}")
    packed, rows, columns = layout.packed_operator(linear), layout.measurements, layout.size
    check_adjoint(packed, np.float32)
    if not isinstance(linear, Dense) and rows * columns > MAX_ENTRIES:
        return packed
    eye = np.eye(min(rows, columns), dtype=np.float32)
    matrix = packed.adjoint(eye) if rows <= columns else packed.forward(eye).T
    # Smaller entries lead to subnormal numbers, which slow a product down a hundredfold.
    return Dense(np.ascontiguousarray(matrix * (np.abs(matrix) > 1e-12 * np.abs(matrix).max())))


def require_explained(clean: np.ndarray, data: np.ndarray) -> None:
    """Refuse examples whose data are not Ax plus noise that is independent of it."""
    clean, power = clean.astype(float), float(np.sum(np.square(clean, dtype=float)))
    gain = np.vdot(clean, data) / power if power else 0.0
    doubt = np.sqrt(np.mean((data - gain * clean) ** 2) / power) if power else 0.0
    if abs(gain - 1) > 0.1 + 6 * doubt:
        raise InputError(
            f"the data are not the operator's image of the signals plus noise: they hold "
            f"{gain:.3g} times that image. Check the order (data, signals), the operator and units"
        )


def _rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(np.abs(values), dtype=float))))
