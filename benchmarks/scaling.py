"""Time and peak memory of the thermal library and of ``proxfold reconstruct``, at many sizes."""

import functools
import importlib
import resource
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from benchmarks.cases import PLATE, RECIPE, TIME_S, thermograms_of
from benchmarks.timing import side_by_side
from benchmarks.whole_commands import print_cost, time_command
from proxfold.cli.commands.reconstruct import NO_RESULT
from proxfold.photothermal.covnet.recipe import Conditions
from proxfold.photothermal.covnet.scope import Regime
from proxfold.photothermal.lbista import Lbista
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.reconstruct import reconstruct
from proxfold.photothermal.simulation.specimen import Specimen

_PAIR_PITCH_MM = 16


def scanned(columns: int, shots_per_position: int) -> Specimen:
    """Return a plate with pairs all along it, and three positions of the laser over each."""
    starts = np.arange(
        _PAIR_PITCH_MM / 2, columns * PLATE.pixel_mm - _PAIR_PITCH_MM / 2, _PAIR_PITCH_MM
    )
    return Specimen(
        columns=columns,
        pair_starts_mm=tuple(starts),
        gaps_mm=(1.0,) * len(starts),
        shots_per_position=shots_per_position,
    )


SPECIMENS = (
    scanned(333, 1),
    Specimen(),
    scanned(1277, 100),
    scanned(2753, 5),
    scanned(12_347, 1),
)


def film(specimen: Specimen, file: Path) -> bool:
    """Save the maximum thermograms, and return whether the shipped covnet was trained for such."""
    thermograms = thermograms_of(specimen)
    np.save(file, thermograms)
    print("{} shots × {} columns".format(*thermograms.shape), flush=True)
    regime = Regime.of(Measurement.of_thermograms(thermograms, PLATE, TIME_S))
    return not regime.objections(Conditions())


def library(file: Path, methods: Sequence[str]) -> None:
    """Print each method's cost from the thermograms on, with compiling but without importing.

    The peak memory is the process's so far, so the methods must come in the order of their needs.
    """
    thermograms = np.load(file)
    for method in methods:
        if method != "covnet":
            importlib.import_module("proxfold.photothermal.self_tuned")
        start = time.process_time()
        reconstruct(Measurement.of_thermograms(thermograms, PLATE, TIME_S), method)
        print_cost(method, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF))


def command(file: Path, label: str, *options: object, status: int = 0) -> None:
    """Print the cost of the whole command."""
    setup = file.with_name("setup.yaml")
    settings = PLATE.model_dump() | {"axes": ["shot", "column"], "time_s": TIME_S}
    setup.write_text(yaml.safe_dump(settings))
    arguments = ["reconstruct", file, "--setup", setup, "--out", file.with_name("report")]
    time_command(f"command, {label}", *arguments, *options, status=status)


def other_methods(file: Path) -> None:
    """Print the whole command's cost by the classical methods and by an untrained LBISTA."""
    for method in ("bista", "nonneg_fista"):
        command(file, method, "--method", method)
    Lbista(RECIPE).save(model := file.with_name("lbista.npz"))
    command(file, "LBISTA", "--model", model)


def ten_times_the_width() -> None:
    """Print each method's time on a plate and on one ten times as wide, both with 150 shots."""
    plates = {
        f"{specimen.columns} columns": Measurement.of_thermograms(
            thermograms_of(specimen), PLATE, TIME_S
        )
        for specimen in (scanned(1235, 10), scanned(12_347, 1))
    }
    for method in ("covnet", "bista", "nonneg_fista"):
        calls = {
            name: functools.partial(reconstruct, each, method) for name, each in plates.items()
        }
        side_by_side(method, calls, rounds=1)


def _apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Call in a new process. A child inherits its parent's peak memory, so that must stay low."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    """Print the costs for each input."""
    for specimen in SPECIMENS:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "thermograms.npy")
            in_range = _apart(film, specimen, file)
            _apart(library, file, ["covnet", "bista", "nonneg_fista"] if in_range else ["bista"])
            # Outside covnet's range the command runs non-negative FISTA.
            command(file, "default", status=0 if in_range else NO_RESULT)
            if specimen == Specimen():
                other_methods(file)
    ten_times_the_width()


if __name__ == "__main__":
    main()
