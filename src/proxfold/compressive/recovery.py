"""Recovers an image from its measurements, by any method or by the one that suits them."""

import dataclasses
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.compressive import channels
from proxfold.compressive.ampnet.network import load_denoiser
from proxfold.compressive.calibration import Calibrated
from proxfold.compressive.choice import Choice, choose, complete
from proxfold.compressive.layout import Layout
from proxfold.compressive.measurements import Measurements
from proxfold.compressive.methods import DEFAULTS, MODEL_KINDS, SHIPPED, Ampnet, Sparse
from proxfold.compressive.pixels import to_depth, warn_of_clipping
from proxfold.compressive.scan import Scan
from proxfold.compressive.solvers import Solver, solver

_NONNEGATIVE = ("sara", "tv", "l1")
"""These hold x ≥ 0, which differences of colours would break."""


@dataclasses.dataclass(frozen=True, eq=False)
class Recovery:
    """An image, and what was found out on the way. All is in the units for which y = Ax.

    Attributes:
        image: In single precision, and not clipped.
        method: The one that found it.
        noise: The standard deviation of the noise on y, as stated or estimated.
        offset: The constant in y, as stated or estimated; for several channels, their mean.
        residual: The root mean square of y − Ax.
        white: As stated, or else the brightest pixel.
        layout: What was measured.
    """

    image: np.ndarray
    method: str
    noise: float
    offset: float
    residual: float
    white: float
    layout: Layout

    def pixels(self) -> np.ndarray:
        """Return the image from black to white: in the original's type, or from 0 to 1."""
        if not self.layout.simulated:
            warn_of_clipping(self.image / self.white, self.white)
        planes = np.moveaxis(np.atleast_3d(self.image), 2, 0)
        scaled = [to_depth(plane / self.white, self.layout.dtype) for plane in planes]
        return np.dstack(scaled).reshape(self.image.shape)


def recover(
    measurements: Measurements | str | Path,
    method: str = "auto",
    *,
    model: str | Path | None = None,
    options: Mapping[str, Any] | None = None,
) -> np.ndarray:
    """Return the image, with the shape and the type of pixels of the one that was measured.

    For hardware it runs from 0 to 1 if white was stated, and is otherwise in the unit for which
    y = Ax. The arguments are those of ``recover_in_full``.
    """
    recovery = recover_in_full(measurements, method, model=model, options=options)
    return recovery.image if recovery.layout.white is None else recovery.pixels()


def recover_in_full(
    measurements: Measurements | str | Path,
    method: str = "auto",
    *,
    model: str | Path | None = None,
    options: Mapping[str, Any] | None = None,
) -> Recovery:
    """Return the image in floating point, with the method, the noise and the residual.

    Args:
        measurements: Or their file.
        method: A name in ``methods.DEFAULTS``.
        model: A trained model in place of the package's.
        options: Changes to the method's settings; for ``auto``, to those of ``ampnet``.
    """
    if method not in DEFAULTS:
        raise InputError(f"method must be one of {', '.join(DEFAULTS)}, got {method!r}")
    if model is not None and method not in MODEL_KINDS:
        raise InputError(f"{method} takes no model; those that do are {', '.join(MODEL_KINDS)}")
    settings = DEFAULTS[method].changed(options or {})
    if not isinstance(measurements, Measurements):
        measurements = Measurements.load(measurements)
    solve, layout = solver(method, settings, measurements.sensor, model), measurements.layout
    if method == "sara" and layout.channels > channels.MOST_COLOURS:
        raise InputError(f"sara takes at most {channels.MOST_COLOURS} channels; ampnet takes any")
    data = Calibrated(measurements)
    rows = channels.components(data.values)
    if method == "auto" or isinstance(settings, Sparse):
        method, settings, most = _chosen(data.scan(rows[0]), method, settings, model)
        solve = solver(method, settings, data.sensor, model)
        data.noise = min(data.noise, most) if layout.noise is None else data.noise
    if method in _NONNEGATIVE and len(rows) <= channels.MOST_COLOURS:
        rows = np.eye(len(rows))
    rows = channels.above_noise(rows, data.values / data.sensor.noise_gains, data.noise)
    image, residual = _solved(data, rows, solve, layout.shape)
    if not data.sensor.measures_mean:
        image -= image.min(axis=(0, 1))
        logging.getLogger("proxfold").warning(
            "The masks do not measure the mean, so the darkest pixel was set to zero."
        )
    return Recovery(
        image.reshape(layout.shape),
        method,
        noise=data.noise * data.unit,
        offset=data.offset,
        residual=residual,
        white=layout.white or max(float(image.max()), 0.0) or 1.0,
        layout=layout,
    )


def _solved(
    data: Calibrated, rows: np.ndarray, solve: Solver, shape: tuple[int, ...]
) -> tuple[np.ndarray, float]:
    """Solve for each mixture of the channels, and return the image and the residual."""
    planes = np.empty((len(rows), *shape[:2]), np.float32)
    fitted = np.empty((len(rows), *data.values.shape[1:]), np.float32)
    for index, row in enumerate(rows):
        scan = data.scan(row)
        if scan.is_complete:
            image = scan.adjoint(scan.values)
        else:
            image = solve(scan) if index < channels.STRONG else scan.linear
        planes[index], fitted[index] = image[: shape[0], : shape[1]], scan.forward(image)
    mixing = rows.astype(np.float32)
    residual = data.residual(np.tensordot(mixing.T, fitted, 1))
    return np.tensordot(planes, mixing * np.float32(data.unit), (0, 0)), residual


def _chosen(scan: Scan, method: str, settings: Settings, model: str | Path | None) -> Choice:
    if scan.is_complete:
        return Choice("linear_mmse" if method == "auto" else method, settings)
    if isinstance(settings, Sparse):
        return complete(scan, method, settings)
    return choose(scan, load_denoiser(Path(model or SHIPPED["ampnet"])), cast(Ampnet, settings))
