"""The classical solvers against PyProximal and PyLops, for the same number of steps."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pylops
import pyproximal
from scipy.fft import dct

from benchmarks.cases import BISTA, CONFIG, GAUSSIAN, STRUCTURED, all_gains
from benchmarks.timing import median_seconds, side_by_side
from proxfold.base.streams import stream
from proxfold.core.classical import Classical
from proxfold.core.cosine import cosine_basis
from proxfold.core.operators import Blur, Dense
from proxfold.core.solver import Solver
from proxfold.photothermal.problem import Sampler
from proxfold.photothermal.rotation import rotate

Run = Callable[[], np.ndarray]
Problem = tuple[pylops.LinearOperator, np.ndarray]
"""An operator and its data, in one precision."""


def in_pyproximal(problem: Problem, block: int, settings: Classical, norm: float) -> np.ndarray:
    """Run BISTA or FISTA, and return the signal as (block size, positions)."""
    (operator, data), rate = problem, settings.step / norm**2
    return pyproximal.optimization.primal.ProximalGradient(
        pyproximal.L2(Op=operator, b=data.ravel()),
        pyproximal.L21(ndim=block, sigma=settings.threshold / rate),
        np.zeros(operator.shape[1], data.dtype),
        tau=np.float32(rate),
        niter=settings.steps,
        acceleration="fista" if settings.accelerated else None,
    ).reshape(block, -1)


def in_pylops(problem: Problem, block: int, settings: Classical, norm: float) -> np.ndarray:
    """Run ISTA or FISTA. PyLops shrinks single values and not blocks, so only its time counts."""
    (operator, data), rate = problem, settings.step / norm**2
    solve = getattr(pylops.optimization.sparsity, "fista" if settings.accelerated else "ista")
    weight = 2 * settings.threshold / rate / block**0.5
    return solve(operator, data.ravel(), niter=settings.steps, eps=weight, alpha=rate, tol=-1)[0]


def by_dct(gains: np.ndarray, modes: np.ndarray) -> Problem:
    """Return the blur onto all modes, as a user of PyLops would write it."""
    diagonal = pylops.Diagonal(gains, dims=modes.shape, axis=1, dtype=modes.dtype)
    return diagonal @ pylops.signalprocessing.DCT(modes.shape, axes=1, dtype=modes.dtype), modes


def by_rows(matrix: np.ndarray, data: np.ndarray) -> Problem:
    """Return a matrix that acts on each row of the signal."""
    outputs, inputs = matrix.shape
    operator = pylops.FunctionOperator(
        lambda signal: (signal.reshape(-1, inputs) @ matrix.T).ravel(),
        lambda residual: (residual.reshape(-1, outputs) @ matrix).ravel(),
        data.size,
        len(data) * inputs,
        dtype=data.dtype,
    )
    return operator, data


def by_matrix(matrix: np.ndarray, data: np.ndarray) -> Problem:
    """Return a matrix that acts on the whole signal."""
    return pylops.MatrixMult(matrix.reshape(len(data), -1), dtype=data.dtype), data


def pyproximal_bista(gains: np.ndarray, thermograms: np.ndarray) -> np.ndarray:
    """Run Algorithm 1 on all modes and all shots."""
    return in_pyproximal(by_dct(gains, dct(thermograms, norm="ortho")), len(thermograms), BISTA, 1)


def peers(
    form: Callable[..., Problem],
    arrays: tuple[np.ndarray, np.ndarray],
    block: int,
    settings: Classical,
    norm: float = 1,
) -> tuple[Run, Run]:
    """Return PyProximal and PyLops, each in the precision in which it is quicker.

    Some of their solvers turn float32 into float64 on the way, and then lose time by converting.
    """
    problems = [
        form(*(each.astype(precision) for each in arrays)) for precision in (np.float32, float)
    ]

    def quicker(solve: Callable[..., np.ndarray]) -> Run:
        brief = settings.changed({"steps": settings.steps // 5})
        times = median_seconds([partial(solve, each, block, brief, norm) for each in problems], 1)
        return partial(solve, problems[np.argmin(times)], block, settings, norm)

    return quicker(in_pyproximal), quicker(in_pylops)


def compare(
    problem: str, settings: Classical, ours: Run, theirs: dict[str, tuple[Run, Run]]
) -> None:
    """Time all in turns."""
    rivals = {"proxfold": ours}
    for label, runs in theirs.items():
        rivals |= {f"PyProximal{label}": runs[0], f"PyLops{label}": runs[1]}
    side_by_side(f"{problem}, {settings.steps} steps of {settings.method}", rivals, 3)
    signal, oracle = ours(), rivals["PyProximal"]()
    print(f"  PyProximal differs by {np.linalg.norm(signal - oracle) / np.linalg.norm(oracle):.0e}")


def on_structured(settings: Classical) -> None:
    """Give the peers the plain operator, and then our band and our rotation of the shots too."""
    whole = Sampler(STRUCTURED.changed({"band_limited": False}))
    modes, gains = whole.draw(stream(0, "test")).modes, all_gains()
    band, columns = len(Sampler(STRUCTURED).gains), len(gains)
    rotated, back = rotate(modes[:, :band])
    solver = Solver(Blur(gains[:band], columns), settings)
    matrix = gains[:band, None] * cosine_basis(band, columns)
    theirs = {
        "": peers(by_dct, (gains, modes), len(modes), settings),
        ", with band and rotation": peers(by_rows, (matrix, rotated), len(rotated), settings),
    }
    compare("structured", settings, lambda: back(solver(rotated)), theirs)


def on_gaussian(settings: Classical) -> None:
    """Solve one set of case 1."""
    matrix = GAUSSIAN.matrix()
    operator, (data,) = Dense(matrix), GAUSSIAN.draw(matrix, stream(0, "test"), 1).data
    theirs = peers(by_matrix, (matrix, data), GAUSSIAN.block_size, settings, operator.norm)
    compare("gaussian", settings, partial(Solver(operator, settings), data), {"": theirs})


def main() -> None:
    """Print the comparisons without and with momentum."""
    for settings in (BISTA, BISTA.changed({"method": "fista", "step": 1})):
        on_structured(settings.changed({"steps": 100}))
        on_gaussian(settings.changed({"threshold": CONFIG.gaussian.threshold, "step": 1}))


if __name__ == "__main__":
    main()
