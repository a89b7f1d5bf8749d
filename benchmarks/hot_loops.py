"""Each hot loop's share of the speed at which this processor multiplies large matrices.

The operations are counted, not estimated: each loop runs once uncompiled while its products,
convolutions and inversions are recorded. Elementwise work adds to the time but not to the count.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from tabulate import tabulate

from benchmarks.cases import BISTA, GAUSSIAN, PLATE, RECIPE, TIME_S, thermograms_of
from benchmarks.timing import median_seconds
from proxfold.base.streams import stream
from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.numpy_ops import NUMPY as IMAGE_OPS
from proxfold.compressive.lefista.network import lefista
from proxfold.compressive.lefista.weights import LefistaWeights
from proxfold.compressive.measurements import sense
from proxfold.compressive.methods import SHIPPED
from proxfold.core.backend import ops, tf
from proxfold.core.operators import Blur, Dense
from proxfold.core.ops import NUMPY
from proxfold.core.solver import Solver
from proxfold.learning.covnet.numpy_ops import NUMPY as COVNET_OPS
from proxfold.learning.model_file import ModelFile
from proxfold.learning.stages import Course
from proxfold.paper.images.photographs import photograph_file
from proxfold.paper.images.reading import read_grey
from proxfold.photothermal.covnet.model import Covnet
from proxfold.photothermal.covnet.recipe import MODEL_KIND
from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL
from proxfold.photothermal.lbista import Lbista
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.rotation import rotate
from proxfold.photothermal.simulation.specimen import Specimen

_SIDE = 1024


class Loop(NamedTuple):
    """Something to time.

    Attributes:
        run: Does the work ``repeats`` times.
        passes: 2 in training. The gradient repeats each product once, and is not recorded.
    """

    name: str
    run: Callable[[], object]
    repeats: int = 1
    passes: int = 1
    precision: type[np.floating] = np.float32


def operations(run: Callable[[], object]) -> int:
    """Return the multiplications and additions in a call's products."""
    counts = []

    def recorded(function: Callable[..., Any], terms: Callable[..., int]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            result = function(*arguments, **options)
            counts.append(2 * math.prod(result.shape) * terms(*arguments))
            return result

        return call

    def last_axis(values: Any, *_: Any) -> int:
        return values.shape[-1]

    products: list[tuple[object, str, Callable[..., int]]] = [
        (ops, "matmul", last_axis),
        (NUMPY, "matmul", last_axis),
        (IMAGE_OPS, "matmul", last_axis),
        (IMAGE_OPS, "conv", lambda _, kernel: math.prod(kernel.shape[:-1])),
        (COVNET_OPS, "matmul", last_axis),
        (COVNET_OPS, "inv", last_axis),
    ]
    with ExitStack() as stack:
        for owner, name, terms in products:
            stack.enter_context(
                mock.patch.object(owner, name, recorded(getattr(owner, name), terms))
            )
        tf.config.run_functions_eagerly(True)
        stack.callback(tf.config.run_functions_eagerly, False)
        run()
    return sum(counts)


def thermal_loops() -> Iterator[Loop]:
    """Yield the solvers and the networks of the LBISTA paper, at its sizes."""
    plate = Measurement.of_thermograms(thermograms_of(Specimen()), PLATE, TIME_S)
    blur, modes = Blur(plate.gains[: plate.band], len(plate.gains)), plate.modes[:, : plate.band]
    bista = BISTA.changed({"steps": 100, "step": 1})
    fista, matrix = bista.changed({"method": "nonneg_fista"}), GAUSSIAN.matrix()
    sets = GAUSSIAN.draw(matrix, stream(0, "test"), 250).data
    for name, solver, data in (
        ("BISTA step on a plate", Solver(blur, bista), rotate(modes)[0]),
        ("Non-negative FISTA step on a plate", Solver(blur, fista), modes),
        ("BISTA step on 250 sets of gaussian", Solver(Dense(matrix), bista), sets),
    ):
        yield Loop(name, partial(solver, data), bista.steps)
    lbista = Lbista(RECIPE)
    model = next(Course(lbista.training_network(), RECIPE.schedule).stages()).model
    yield Loop(
        "LBISTA reconstruction", partial(lbista, lbista.sampler.draw(stream(0, "test")).modes)
    )
    yield Loop(
        "LBISTA training step",
        partial(model.train_on_batch, *lbista.batch("training", 0)),
        passes=2,
    )
    covnet = Covnet(ModelFile.load(SHIPPED_MODEL, MODEL_KIND))
    yield Loop("covnet on a plate", partial(covnet, [plate]), precision=np.float64)


def image_loops() -> Iterator[Loop]:
    """Yield LEFISTA and ampnet's denoiser, on 512 × 512 pixels at rate 0.3."""
    image, rate, layers = read_grey(photograph_file("camera")), 0.3, 10
    measured = sense(image, rate)
    weights = LefistaWeights.from_file(ModelFile.load(SHIPPED["lefista"]), 64).at(rate, 50)
    run = partial(lefista, measured.sensor.matrix, measured.values[0], weights, layers)
    yield Loop("LEFISTA layer", run, layers)
    denoiser = Denoiser.from_file(ModelFile.load(SHIPPED["ampnet"]))
    noisy = np.float32(image[None, :, :, None] / 255)
    yield Loop("ampnet's denoiser", partial(denoiser, IMAGE_OPS, noisy, np.full_like(noisy, 0.05)))


def main() -> None:
    """Time each loop in turns with a large product of the same precision."""
    rows = []
    for loop in (*thermal_loops(), *image_loops()):
        square = np.ones((_SIDE, _SIDE), loop.precision)
        product_s, loop_s = median_seconds([partial(np.matmul, square, square), loop.run], 7)
        count, peak = loop.passes * operations(loop.run), 2 * _SIDE**3 / product_s
        each = [count / loop.repeats / 1e6, 1000 * loop_s / loop.repeats]
        rows.append([loop.name, *each, count / loop_s / 1e9, peak / 1e9, count / loop_s / peak])
    headers = ["Loop", "MFLOP", "ms", "GFLOP/s", "Large product", "Share"]
    print(tabulate(rows, headers, "github", floatfmt=("", ".0f", ".2f", ".0f", ".0f", ".0%")))


if __name__ == "__main__":
    main()
