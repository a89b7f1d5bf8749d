"""Total variation and ℓ₁ of the pixels: min ½‖Ax − y‖² + λ g(x), with x from black to white.

A small λ takes FISTA thousands of steps from a cold start. So λ falls by halves, and each solve
starts where the last one ended (continuation). It stops at a multiple of the noise.
"""

import collections
import math
from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np

from proxfold.base.progress import Progress
from proxfold.compressive.methods import Sparse, Variation
from proxfold.compressive.scan import Scan
from proxfold.core.penalties import L1, Penalty
from proxfold.core.proximal_gradient import ProximalGradient
from proxfold.core.total_variation import TotalVariation

_FIRST_WEIGHT, _LEAST_WEIGHT = 0.5, 5e-4
"""Over the expected error of the linear estimate, together with the noise."""


def sparse_estimate(scan: Scan, settings: Sparse) -> np.ndarray:
    """Return the image."""
    weight = settings.strength * scan.typical_noise * math.sqrt(scan.sensor.rate)
    return collections.deque(sparse_path(scan, settings, weight), maxlen=1)[0]


def sparse_path(
    scan: Scan, settings: Sparse, weight: float = 0.0, fall: float = 2.0
) -> Iterator[np.ndarray]:
    """Yield the image at each λ, as that falls by about this factor down to the weight."""
    # Rows with more than the typical noise count less; the step of 1 allows no row to count more.
    scales = np.sqrt(np.minimum(2 * scan.trust(scan.typical_noise or 1), 1))
    operator = SimpleNamespace(
        forward=lambda image: scales * scan.forward(image),
        adjoint=lambda values: scan.adjoint(scales * values),
    )
    scale = math.hypot(scan.linear_error, scan.typical_noise)
    last = max(weight, _LEAST_WEIGHT * scale)
    first = max(_FIRST_WEIGHT * scale, fall * last)
    weights = np.geomspace(first, last, math.ceil(math.log(first / last, fall)) + 1).tolist()
    image, progress = scan.linear, Progress()
    penalty = _penalty(scan, settings).prepared(image, 2)
    for index, current in enumerate(weights):
        penalty.weight = current
        solver = ProximalGradient(operator, scales * scan.values, penalty, image)
        yield (image := solver.advance(settings.iterations))
        progress.report(f"weight {index + 1} of {len(weights)}")


def _penalty(scan: Scan, settings: Sparse) -> Penalty:
    nonnegative = settings.nonnegative and not scan.signed
    if not isinstance(settings, Variation):
        return L1(1.0, nonnegative=nonnegative)
    isotropic = settings.isotropic is not False
    return TotalVariation(
        1.0, isotropic=isotropic, nonnegative=nonnegative, upper=scan.white, inner_steps=6
    )
