"""Recovers an image from its measurements, by any method."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.compressive.baselines.bcs_spl import bcs_spl
from proxfold.compressive.baselines.linear import linear_mmse
from proxfold.compressive.baselines.pyramids import DualTree, Separable
from proxfold.compressive.lefista.weights import LefistaWeights
from proxfold.compressive.measurements import Measurements
from proxfold.compressive.methods import DEFAULTS, MODEL_KINDS, SHIPPED, Ampnet, Lefista, Sara, Spl
from proxfold.compressive.pixels import to_depth
from proxfold.compressive.sensing.blocks import BlockSensing, join, split
from proxfold.learning.model_file import ModelFile

if TYPE_CHECKING:
    from proxfold.compressive.ampnet.network import MessagePassing

Solver = Callable[[np.ndarray], np.ndarray]
"""From one channel's y, of shape (blocks, M), to its blocks, of shape (blocks, N)."""

# An orthogonal change to brightness and two colour differences, which hold little detail.
_OPPONENT = np.float32([[1, 1, 1], [1, 0, -1], [1, -2, 1]] / np.sqrt([[3], [2], [6]]))


def recover(
    measurements: Measurements | str | Path,
    method: str = "ampnet",
    *,
    model: str | Path | None = None,
    options: Mapping[str, Any] | None = None,
) -> np.ndarray:
    """Return the image, with the shape and the type of pixels of the one that was measured.

    Args:
        measurements: Or their file.
        method: A name in ``methods.DEFAULTS``.
        model: A trained model in place of the package's.
        options: Changes to the method's settings.
    """
    if method not in DEFAULTS:
        raise InputError(f"method must be one of {', '.join(DEFAULTS)}, got {method!r}")
    if model is not None and method not in MODEL_KINDS:
        raise InputError(f"{method} takes no model; those that do are {', '.join(MODEL_KINDS)}")
    settings = DEFAULTS[method].changed(options or {})
    if not isinstance(measurements, Measurements):
        measurements = Measurements.load(measurements)
    layout, sensor, values = measurements.layout, measurements.sensor, measurements.values
    solve = _solver(measurements, method, settings, model)
    if sensor.change is not None:
        values = (values @ sensor.change.T).astype(np.float32)
    if sensor.rate == 1 and not layout.noise:
        solve = BlockSensing.of(sensor.matrix).adjoint
    mixing = np.eye(len(values), dtype=np.float32)
    if len(values) >= 3 and method != "sara":  # SARA needs x ≥ 0, which differences break.
        mixing[:3, :3] = _OPPONENT
    height, width = layout.shape[:2]
    planes = np.empty((len(values), height, width), np.float32)
    for plane, row in zip(planes, mixing, strict=True):
        plane[:] = join(solve(np.tensordot(row, values, 1)), layout.grid)[:height, :width]
    channels = [to_depth(np.tensordot(column, planes, 1), layout.dtype) for column in mixing.T]
    return np.dstack(channels).reshape(layout.shape)


def _solver(
    measured: Measurements, method: str, settings: Settings, model: str | Path | None
) -> Solver:
    """Return the method's solver. Only those that need TensorFlow import it."""
    sensor, noise, grid = measured.sensor, measured.layout.noise, measured.layout.grid
    linear = functools.partial(linear_mmse, sensor, noise=noise)
    if isinstance(settings, Ampnet):
        file = Path(model or SHIPPED["ampnet"])
        network = _message_passing(file.resolve(), file.stat().st_mtime_ns)
        return lambda y: network.recover(sensor, y, grid, noise, settings)
    if isinstance(settings, Lefista):
        file = Path(model or SHIPPED["lefista"])
        trained = LefistaWeights.from_file(ModelFile.load(file, "lefista"), sensor.side)
        from proxfold.compressive.lefista.network import lefista

        weights = trained.at(sensor.rate, settings.layers)
        return lambda y: lefista(sensor.matrix, y, weights, settings.layers)
    if isinstance(settings, Sara):
        if sensor.side % 2**settings.levels:
            raise InputError(f"sara needs blocks whose side is a multiple of {2**settings.levels}")
        from proxfold.compressive.baselines.sara import sara

        level = noise * float(np.sqrt(np.mean(sensor.noise_gains**2)))
        return lambda y: sara(sensor.matrix, y, linear(y), level, settings)
    if isinstance(settings, Spl):
        transform = DualTree() if method == "bcs_spl_ddwt" else Separable("sym4")
        sensing = BlockSensing.of(sensor.matrix)
        return lambda y: split(
            bcs_spl(sensing, y, join(linear(y), grid), transform, settings), sensor.side
        )
    return linear


@functools.lru_cache(maxsize=2)
def _message_passing(model: Path, _modified: int) -> "MessagePassing":
    """Keep the compiled denoiser for the next image."""
    file = ModelFile.load(model, "ampnet")
    from proxfold.compressive.ampnet.network import MessagePassing

    return MessagePassing(file)
