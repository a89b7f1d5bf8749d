"""The operator from a map of the absorption to what the camera sees of all shots."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from proxfold.core.cosine import cosine_basis
from proxfold.photothermal.known_light.rim import Rim

# With more modes than this along an axis, a fast transform beats the product with a matrix.
_MOST_BY_MATRIX = 200


class Cosines:
    """The lowest cosine modes along an image's last axis, on pixels that join ``by`` of its own."""

    def __init__(self, modes: int, pixels: int, by: int) -> None:
        self._modes, self._count, self._scale = modes, -(-pixels // by), np.float32(by**0.5)
        self._matrix = None
        if modes <= _MOST_BY_MATRIX or pixels % by:
            self._matrix = np.add.reduceat(cosine_basis(modes, pixels), range(0, pixels, by), 1)
        # The mean of a cosine over the pixels that are joined.
        self._shares = np.sinc(np.arange(modes, dtype=np.float32) * by / (2 * pixels))
        self._shares /= np.sinc(np.arange(modes, dtype=np.float32) / (2 * pixels))

    def forward(self, values: np.ndarray) -> np.ndarray:
        """Return the modes."""
        if self._matrix is not None:
            return values @ self._matrix.T
        return fft.dct(values, norm="ortho")[..., : self._modes] * (self._scale * self._shares)

    def adjoint(self, modes: np.ndarray) -> np.ndarray:
        """Return to the pixels."""
        if self._matrix is not None:
            return modes @ self._matrix
        return fft.idct(modes * (self._scale * self._shares), n=self._count, norm="ortho")


@dataclass(frozen=True, eq=False)
class LitPlate:
    """The operator from the absorption to the whitened modes of all shots.

    Attributes:
        light: (shots, rows or 1, columns).
        cosines: Down and across.
        gains: Whitened.
        mixing: Of the shots, (shots, shots). It damps what they share, which would otherwise
            dominate the operator's norm and slow the solver.
    """

    light: np.ndarray
    cosines: tuple[Cosines, Cosines]
    gains: np.ndarray
    rim: Rim
    mixing: np.ndarray

    def forward(self, absorption: np.ndarray) -> np.ndarray:
        """Return (shots, down, across)."""
        return self.mixed(self.modes(self.light, absorption) * self.gains)

    def adjoint(self, data: np.ndarray) -> np.ndarray:
        """Return (rows, columns)."""
        down, across = self.cosines
        data = self.rim.adjoint(np.tensordot(self.mixing.T, data, 1)) * self.gains
        if self.light.shape[1] == 1:
            return down.adjoint((across.adjoint(data) * self.light).sum(axis=0).T).T
        total = np.zeros(self.light.shape[1:], np.float32)
        # One shot at a time stays in the cache.
        for light, modes in zip(self.light, down.adjoint(data.mT).mT, strict=True):
            heat = across.adjoint(modes)
            heat *= light
            total += heat
        return total

    def modes(self, light: np.ndarray, absorption: np.ndarray) -> np.ndarray:
        """Return the cosine modes of the heat that any stack of lights leaves."""
        down, across = self.cosines
        if light.shape[1] == 1:
            return across.forward(light * down.forward(absorption.T).T)
        return down.forward(np.stack([across.forward(shot * absorption) for shot in light]).mT).mT

    def mixed(self, whitened: np.ndarray) -> np.ndarray:
        """Take whitened modes to the space in which the fit compares them."""
        return np.tensordot(self.mixing, self.rim.forward(whitened), 1)
