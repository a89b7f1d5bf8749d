"""Walsh, Haar and Fourier patterns by name, and the forms in which a mirror device shows them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from proxfold.base.errors import InputError
from proxfold.compressive.sensing.bases import Basis, Fourier, Haar, Walsh
from proxfold.compressive.sensing.masks import Multiples

MAX_SIDE = 1024

Family = Literal["walsh", "walsh_cake_cutting", "walsh_natural", "haar", "fourier"]
Form = Literal["signed", "binary", "pairs"]
"""A pattern p is shown as it is, as (1 + p) / 2, or as two masks whose difference it is."""

_CHUNK = 2**22


@dataclass(frozen=True, eq=False)
class Patterns:
    """Some patterns of a family. They swing between −1 and 1; Fourier's are exp(−iφ), as in fft2.

    Attributes:
        family: Its name.
        basis: Its transform.
        indices: Of the patterns, in the layout of that transform.
    """

    family: Family
    basis: Basis
    indices: np.ndarray

    @classmethod
    def first(cls, family: str, shape: tuple[int, int], count: int) -> Self:
        """Return the first patterns in the family's order."""
        name, basis = _named(family, shape)
        order = _order(name, basis)
        if count > len(order):
            raise InputError(
                f"there are {len(order)} {name} patterns of {shape[1]} × {shape[0]} pixels, not "
                f"{count}; check the size, or list the patterns' indices"
            )
        return cls(name, basis, order[:count])

    @classmethod
    def at_rate(cls, family: str, shape: tuple[int, int], rate: float) -> Self:
        """Return that share of the family's patterns; at least one."""
        name, basis = _named(family, shape)
        order = _order(name, basis)
        return cls(name, basis, order[: max(1, round(rate * len(order)))])

    @classmethod
    def listed(cls, family: str, shape: tuple[int, int], listed: ArrayLike) -> Self:
        """Return patterns by their places in the family's order, or by their row and column."""
        name, basis = _named(family, shape)
        numbers = np.asarray(listed)
        if numbers.dtype.kind not in "iuf" or not numbers.size or (numbers % 1 != 0).any():
            raise InputError("indices: must be whole numbers")
        numbers = numbers.astype(int)
        if numbers.size == max(numbers.shape, default=1) and numbers.shape != (1, 2):
            order = _order(name, basis)
            _require_within(numbers, 0, len(order))
            return cls(name, basis, order[numbers.ravel()])
        if numbers.ndim != 2 or numbers.shape[1] != 2:
            raise InputError(f"indices: have shape {numbers.shape}, but need one column or two")
        for column, side in zip(numbers.T, shape, strict=True):
            _require_within(column, -side if name == "fourier" else 0, side)
        rows, columns = numbers.T
        if isinstance(basis, Walsh) and name != "walsh_natural":
            down, across = map(np.argsort, basis.sequencies())
            rows, columns = down[rows], across[columns]
        return cls(name, basis, rows % shape[0] * shape[1] + columns % shape[1])

    @classmethod
    def stored(cls, family: str, shape: tuple[int, int], indices: np.ndarray) -> Self:
        """Return the patterns that have these ``indices``."""
        name, basis = _named(family, shape)
        if indices.dtype.kind not in "iu":
            raise InputError("indices: must be whole numbers")
        _require_within(indices, 0, basis.size)
        return cls(name, basis, indices.astype(int))

    def masks(self, form: Form) -> int:
        """Return the number of real masks."""
        return len(self.indices) * (1 + (self.family == "fourier")) * (1 + (form == "pairs"))

    def multiples(self, form: Form) -> Multiples:
        """Describe the masks. A Fourier pattern is two of them: its real and its imaginary part."""
        indices, signs = self.indices, np.ones(len(self.indices))
        if isinstance(self.basis, Fourier):
            both = np.stack([indices, self.basis.opposites[indices]], axis=1)
            signs = np.stack([signs, np.sign(both[:, 0] - both[:, 1])], axis=1).ravel()
            indices = np.sort(both).ravel()
        lengths = self.basis.lengths()
        scales, levels = (signs * lengths[indices] * side for side in (indices > 0, indices == 0))
        if form == "signed" or (form == "pairs" and isinstance(self.basis, Haar)):
            return Multiples(self.basis, indices, scales, levels, paired=form == "pairs")
        turns = [1, -1] if form == "pairs" else [1]
        scales, levels = (np.outer(part, turns).ravel() / 2 for part in (scales, levels))
        return Multiples(self.basis, indices.repeat(len(turns)), scales, levels + lengths[0] / 2)

    def measure(self, image: np.ndarray) -> np.ndarray:
        """Return the readings of the signed patterns, from a flattened image of shape (1, N)."""
        _, indices, scales, levels, _ = self.multiples("signed")
        readings = self.basis.analyse(image.astype(np.float64))[:, indices] * (scales + levels)
        return readings[:, ::2] + 1j * readings[:, 1::2] if self.family == "fourier" else readings

    def mirror_masks(self) -> Iterator[np.ndarray]:
        """Yield, a few at a time, the masks of the form ``pairs``, which run from 0 to 1."""
        _, indices, scales, levels, _ = self.multiples("signed")
        step = max(_CHUNK // self.basis.size, 1)
        for part in (slice(at, at + step) for at in range(0, len(indices), step)):
            coefficients = np.zeros((len(indices[part]), self.basis.size), np.float32)
            coefficients[np.arange(len(coefficients)), indices[part]] = (scales + levels)[part]
            signed = self.basis.synthesise(coefficients)
            both = np.stack([signed, -signed], axis=1).reshape(-1, *self.basis.shape)
            grey = self.family == "fourier"
            yield ((1 + both) / 2).clip(0, 1) if grey else (both > 0.5).astype(np.uint8)


def covering_shape(family: str, shape: tuple[int, int]) -> tuple[int, int]:
    """Return the least shape for which the family has patterns, and which holds an image."""
    height, width = (
        side if family.lower() == "fourier" else 1 << (side - 1).bit_length() for side in shape
    )
    return height, width


def _named(family: str, shape: tuple[int, int]) -> tuple[Family, Basis]:
    name = next((n for n in get_args(Family) if n == family.lower().replace("-", "_")), None)
    if name is None:
        raise InputError(f"patterns must be one of {', '.join(get_args(Family))}, got {family!r}")
    kind = {"haar": Haar, "fourier": Fourier}.get(name, Walsh)
    if min(shape) < 1 or max(shape) > MAX_SIDE:
        raise InputError(
            f"patterns have 1 to {MAX_SIDE} pixels a side, not {shape[1]} × {shape[0]}"
        )
    if not kind.suits(shape):
        raise InputError(f"{name} patterns need powers of two, not {shape[1]} × {shape[0]} pixels")
    return name, kind(shape)


def _order(family: Family, basis: Basis) -> np.ndarray:
    """Return the indices of all patterns, the coarsest first. Ties keep their reading order."""
    (rows, columns), (height, width) = np.indices(basis.shape).reshape(2, -1), basis.shape
    layout = np.arange(basis.size)
    if isinstance(basis, Fourier):
        rows, columns = np.minimum(rows, height - rows), np.minimum(columns, width - columns)
        order = np.argsort((rows * width) ** 2 + (columns * height) ** 2, kind="stable")
        return order[order <= basis.opposites[order]]
    if not isinstance(basis, Walsh):
        return np.argsort(np.maximum(rows * width, columns * height), kind="stable")
    if family == "walsh_natural":
        return layout
    down, across = map(np.argsort, basis.sequencies())
    radii, pieces = (rows * width) ** 2 + (columns * height) ** 2, (rows + 1) * (columns + 1)
    order = np.argsort(radii if family == "walsh" else pieces, kind="stable")
    return (down[rows] * width + across[columns])[order]


def _require_within(numbers: np.ndarray, least: int, end: int) -> None:
    if numbers.min() < least or numbers.max() >= end:
        raise InputError(
            f"indices: run from {numbers.min()} to {numbers.max()}, but must lie between {least} "
            f"and {end - 1}; they count from 0"
        )
