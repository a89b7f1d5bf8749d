"""The shipped covariance network against PyProximal's 500 BISTA steps, and on other sizes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.cases import PLATE, TIME_S, all_gains, thermograms_of
from benchmarks.steps import pyproximal_bista
from benchmarks.timing import side_by_side
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.reconstruct import reconstruct
from proxfold.photothermal.simulation.specimen import Specimen


def main() -> None:
    """Time each from the thermograms to the result, which for covnet includes the calls."""

    def covnet(thermograms: np.ndarray, bands: int = 0) -> None:
        whole, *parts = (
            Measurement.of_thermograms(thermograms, PLATE, TIME_S) for _ in range(1 + bands)
        )
        assert reconstruct(whole, bands=parts).calls

    paper = thermograms_of(Specimen())
    small = thermograms_of(Specimen(columns=462, pair_starts_mm=(14,), gaps_mm=(1,)))
    large = thermograms_of(Specimen(columns=2760, shots_per_position=100))
    rivals: dict[str, Callable[[], object]] = {
        "covnet, 1280 × 150": partial(covnet, paper),
        "PyProximal, 500 BISTA steps, 1280 × 150": partial(pyproximal_bista, all_gains(), paper),
        "covnet, 462 × 30": partial(covnet, small),
        "covnet, 2760 × 1500": partial(covnet, large),
        "covnet, 1280 × 150 and 8 bands of rows": partial(covnet, paper, 8),
    }
    side_by_side("One reconstruction, after start-up", rivals, 3)


if __name__ == "__main__":
    main()
