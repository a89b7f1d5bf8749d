"""Each method by its name, as a function from a scan to its image."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.compressive.ampnet.network import ampnet, load_denoiser
from proxfold.compressive.baselines.sparse import sparse_estimate
from proxfold.compressive.lefista.weights import LefistaWeights
from proxfold.compressive.methods import SHIPPED, Ampnet, Lefista, Sara, Sparse, Spl
from proxfold.compressive.scan import Scan
from proxfold.compressive.sensing.blocks import MAX_BLOCK, split
from proxfold.compressive.sensing.sensor import Sensor
from proxfold.learning.model_file import ModelFile

Solver = Callable[[Scan], np.ndarray]


def solver(method: str, settings: Settings, sensor: Sensor, model: str | Path | None) -> Solver:
    """Return the method's solver, or refuse masks that it cannot use. Few import TensorFlow."""
    if isinstance(settings, Ampnet):
        denoiser = load_denoiser(Path(model or SHIPPED["ampnet"]))
        return lambda scan: ampnet(scan, denoiser, settings)
    if isinstance(settings, Sparse):
        return lambda scan: sparse_estimate(scan, settings)
    if isinstance(settings, Lefista):
        return _lefista(settings, _square_side(method, sensor), Path(model or SHIPPED["lefista"]))
    if isinstance(settings, Sara):
        return _sara(settings, _square_side(method, sensor))
    if isinstance(settings, Spl):
        from proxfold.compressive.baselines.bcs_spl import bcs_spl
        from proxfold.compressive.baselines.pyramids import DualTree, Separable

        transform = DualTree() if method == "bcs_spl_ddwt" else Separable("sym4")
        return lambda scan: bcs_spl(scan, transform, settings)
    return lambda scan: scan.linear


def _lefista(settings: Lefista, side: int, model: Path) -> Solver:
    trained = LefistaWeights.from_file(ModelFile.load(model, "lefista"), side)
    from proxfold.compressive.lefista.network import lefista

    def solve(scan: Scan) -> np.ndarray:
        weights = trained.at(scan.sensor.rate, settings.layers)
        return scan.joined(lefista(scan.sensor.matrix, scan.values, weights, settings.layers))

    return solve


def _sara(settings: Sara, side: int) -> Solver:
    if side % 2**settings.levels:
        raise InputError(f"sara needs blocks whose side is a multiple of {2**settings.levels}")
    from proxfold.compressive.baselines.sara import sara

    def solve(scan: Scan) -> np.ndarray:
        noise = scan.noise * float(np.sqrt(np.mean(scan.sensor.noise_gains**2)))
        start = split(scan.first_image(settings.start), side)
        return scan.joined(sara(scan.sensor.matrix, scan.values, start, noise, settings))

    return solve


def _square_side(method: str, sensor: Sensor) -> int:
    height, width = sensor.block
    if height != width or height > MAX_BLOCK:
        raise InputError(
            f"{method} needs square masks of at most {MAX_BLOCK} pixels a side, and these have "
            f"{width} × {height}; ampnet takes any"
        )
    return height
