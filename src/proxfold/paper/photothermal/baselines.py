"""The classical solvers on case 2: with the paper's settings, and tuned on validation data."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from proxfold.base.streams import stream
from proxfold.core.classical import Classical, ClassicalName
from proxfold.core.operators import Blur
from proxfold.core.solver import Solver
from proxfold.paper.baseline import Baseline, tuned_threshold
from proxfold.paper.nmse import Scored, step_counts
from proxfold.paper.photothermal.sets import Sets, energy
from proxfold.paper.photothermal.settings import Label, SpecimenBaselines
from proxfold.paper.photothermal.specimens import Method, Specimens
from proxfold.photothermal import self_tuned
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.problem import Sampler
from proxfold.photothermal.rotation import keep, rotate


def score_baseline(baseline: Baseline, sets: Sets) -> Scored:
    """Return a solver's errors on the test sets, and its first estimate."""
    sampler, settings = Sampler(sets.settings.problem), baseline.solver
    solver = Solver(Blur(sampler.gains, sampler.problem.columns), settings)

    def estimates(modes: np.ndarray, counts: list[int], threshold: float) -> Iterator[np.ndarray]:
        rotated, back = (keep if settings.nonnegative else rotate)(modes)
        return map(back, solver.iterates(rotated, counts, threshold))

    rngs = (stream(sets.settings.seed, "validation", 1, i) for i in range(baseline.validation_sets))
    validation = [sampler.draw(rng) for rng in rngs]
    threshold, counts = settings.threshold, step_counts(settings.steps)

    @cache
    def validation_errors(threshold: float) -> np.ndarray:
        errors = [
            [
                energy(x - sampler.signal(pattern, light))
                for x in estimates(modes, counts, threshold)
            ]
            for pattern, light, modes in validation
        ]
        return np.sum(errors, axis=0)

    if validation:
        # Run to the end, a sparse solver sharpens stripes into spikes. So the steps are tuned too.
        threshold = tuned_threshold(threshold, lambda level: validation_errors(level).min())
        counts = counts[: validation_errors(threshold).argmin() + 1]
    method = partial(estimates, counts=counts, threshold=threshold)
    results, example = sets.score(baseline.name, counts, method, baseline.test_sets)
    return [result._replace(threshold=threshold) for result in results], example


def specimen_baselines(settings: SpecimenBaselines) -> Iterator[tuple[Label, Method]]:
    """Yield BISTA as in Figure 8, and the two solvers tuned on simulated validation specimens."""
    paper = partial(_paper_bista, settings.paper, Sampler(settings.problem).typical_norm)
    yield Label(figure="8", panel="a", method="bista"), paper
    validation = Specimens.film(settings.validation, "validation")
    tuned: dict[str, ClassicalName] = {"bista_tuned": "bista", "nonneg_fista": "nonneg_fista"}
    for name, method in tuned.items():
        run = partial(_self_tuned, method, settings.tuned_steps)
        threshold = tuned_threshold(self_tuned.THRESHOLD, partial(_mismatch, run, validation))
        change = f"{settings.tuned_steps} steps, threshold {threshold:.3g} × noise"
        yield Label(figure="8", panel="b", method=name, change=change), partial(run, threshold)


def _paper_bista(settings: Classical, norm: float, measurement: Measurement) -> np.ndarray:
    gains = measurement.gains
    solver = self_tuned.prepared_solver(tuple(gains[: measurement.band]), len(gains), settings)
    scale = measurement.scale_to(norm)
    rotated, back = rotate(scale * measurement.modes[:, : measurement.band])
    return back(solver(rotated)).mean(axis=0)


def _self_tuned(
    method: ClassicalName, steps: int, threshold: float, measurement: Measurement
) -> np.ndarray:
    signal = self_tuned.solve(measurement, method, steps, threshold)
    return self_tuned.smoothed_pattern(measurement, signal)


def _mismatch(run: partial[np.ndarray], specimens: Specimens, threshold: float) -> float:
    """Return minus the mean cosine between pattern and stripes, which ignores their scale."""
    patterns = [run(threshold, measurement) for measurement in specimens.measurements()]
    return -float(np.mean([p @ specimens.truth / (np.linalg.norm(p) or 1) for p in patterns]))
