"""The time of one reconstruction, for Figure 3 (i)."""

import time
import timeit
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from proxfold.base.streams import stream
from proxfold.core.classical import Classical
from proxfold.core.operators import Dense
from proxfold.core.solver import Solver
from proxfold.gaussian.lbista import Lbista


def reconstruction_times(bista: Classical, models: Iterable[Path]) -> pd.DataFrame:
    """Return rows of ``times.csv``: the median CPU seconds of a call."""
    rows = []
    for lbista in map(Lbista.load, models):
        problem = lbista.recipe.problem
        data = problem.draw(lbista.matrix, stream(problem.seed, "validation", 2), 1).data
        methods: dict[str, Callable[[np.ndarray], object]] = {
            "bista": Solver(Dense(lbista.matrix), bista),
            lbista.recipe.method: lbista.layers,
        }
        for method, solve in methods.items():
            calls = timeit.repeat(
                partial(solve, data), timer=time.process_time, repeat=10, number=1
            )
            rows.append(
                ("gaussian", method, "one data set", np.median(calls[1:]), problem.block_size)
            )
    return pd.DataFrame(rows, columns=["problem", "method", "task", "seconds", "block_size"])
