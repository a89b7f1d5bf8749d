"""Scores the fit along a line, on the paper's specimen and on sound plates."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pandas as pd

from proxfold.base.progress import Progress
from proxfold.base.streams import stream
from proxfold.paper.covnet.trials import Frames
from proxfold.paper.light.config import Study
from proxfold.paper.light.scores import PlateScore, calls_or_none, pooled
from proxfold.photothermal.known_light.calls import Calls, Defect
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.line import fit_line
from proxfold.photothermal.known_light.simulation.camera import Camera
from proxfold.photothermal.known_light.simulation.lamps import FINE, on_pixels, scanned_light
from proxfold.photothermal.known_light.simulation.specimens import Scan, specimen_scan
from proxfold.photothermal.simulation.scores import score_pattern
from proxfold.photothermal.simulation.specimen import coverage

Kind = Literal["pairs", "solid", "levels", "sound"]
_LEVEL_STRIPE_MM = 2.0


class _Result(NamedTuple):
    """One plate. ``pairs_mm`` and ``stripes_mm`` are in the order of the gaps or absorptions."""

    pairs_mm: np.ndarray
    stripes_mm: np.ndarray
    truth: np.ndarray
    calls: Calls | None


class LineStudy:
    """Films plates under light with the configured errors, and fits them."""

    def __init__(self, study: Study, frames: Frames = "all") -> None:
        self.config, self.plate, self.specimen = study.config, study.plate, study.specimen
        self.frames, self._seed, self._stream = frames, study.seed, study.stream

    def resolution(self) -> pd.DataFrame:
        """Return a row for each gap, with a twin of each plate in which the pairs are solid."""
        pixel_mm, gaps = self.plate.pixel_mm, sorted(self.config.gaps_mm)
        pairs, solid = (
            list(self._results(kind, self.config.plates)) for kind in ("pairs", "solid")
        )
        resolved, split = (
            [score_pattern(_pattern(each), each.pairs_mm, pixel_mm) for each in results]
            for results in (pairs, solid)
        )
        shares = {
            "resolved_share": np.mean([score.resolved for score in resolved], axis=0),
            "false_split_share": np.mean([score.resolved for score in split], axis=0),
            "false_calls_per_plate": np.mean([score.false_calls for score in resolved + split]),
            "called_apart_share": np.mean([_called_apart(each) for each in pairs], axis=0),
            "called_split_share": np.mean([_called_apart(each) for each in solid], axis=0),
        }
        table = {"frames": self.frames, "gap_mm": gaps, **shares, "plates": len(pairs)}
        return pd.DataFrame(table | self._pooled(pairs + solid)).round(4)

    def absorption(self) -> pd.DataFrame:
        """Return a row for each absorption, as the calls on 2 mm stripes give it."""
        results, rows = list(self._results("levels", self.config.plates)), []
        for place, absorption in enumerate(self.config.absorptions):
            true = absorption / self.specimen.absorption[0]
            found = [_over(each, each.stripes_mm[place].mean()) for each in results]
            errors = np.array([abs(d[0].contrast / true - 1) if d else np.inf for d in found])
            covered = [bool(d) and d[0].contrast_low <= true <= d[0].contrast_high for d in found]
            rows.append(
                {
                    "absorption": absorption,
                    "called_share": np.isfinite(errors).mean(),
                    "median_error": np.median(errors),
                    "error_90": np.quantile(errors, 0.9, method="higher"),
                    "largest_error": errors.max(),
                    "contrast_coverage": np.mean(covered),
                    "plates": len(results),
                }
            )
        return pd.DataFrame(rows).assign(**self._pooled(results)).round(4)

    def sound(self) -> dict[str, Any]:
        """Score sound plates. Two in three have a single line, in steps of up to four widths."""
        return pooled(
            [self._score(each) for each in self._results("sound", self.config.sound_plates)]
        )

    def _pooled(self, results: list[_Result]) -> dict[str, Any]:
        edges = [
            (found[0], stripe)
            for each in results
            for stripe in each.stripes_mm
            if len(found := _over(each, stripe.mean())) == 1
            and np.count_nonzero(_within(found[0], each.stripes_mm.mean(axis=1))) == 1
        ]
        errors = [(d.left_mm - left, d.right_mm - right) for d, (left, right) in edges]
        covered = [
            (d.left_low_mm <= left <= d.left_high_mm, d.right_low_mm <= right <= d.right_high_mm)
            for d, (left, right) in edges
        ]
        scores = pooled([self._score(each) for each in results])
        del scores["plates"]
        return scores | {
            "edge_error_mm": np.mean(np.abs(errors)),
            "edge_coverage": np.mean(covered),
        }

    def _score(self, result: _Result) -> PlateScore:
        return PlateScore.of(result.calls, result.truth[None], self.plate.pixel_mm)

    def _results(self, kind: Kind, count: int) -> Iterator[_Result]:
        specimen, errors, progress = self.specimen, self.config.errors, Progress()
        grid, peak_s = (specimen.columns, self.plate.pixel_mm), specimen.peak_time_s(self.plate)
        times_s = specimen.times_s if self.frames == "all" else np.array([peak_s])
        camera = Camera(self.plate, grid[:1], times_s, peak_s, specimen.snr_db, errors.diffusivity)
        for index in range(count):
            rng = stream(self._seed, self._stream, get_args(Kind).index(kind), index)
            places = rng.permutation(len(self.config.gaps_mm))
            gaps = np.array(sorted(self.config.gaps_mm))[np.argsort(places)]
            starts = np.array(specimen.pair_starts_mm[: len(gaps)]) + rng.uniform(
                -0.5, 0.5, len(gaps)
            )
            own = specimen.changed({"gaps_mm": gaps.tolist(), "pair_starts_mm": starts.tolist()})
            pairs = own.pairs_mm[places]
            stripes, levels = self._stripes(kind, pairs)
            truth = 1 + (levels - 1) @ coverage(stripes, FINE * grid[0], grid[1] / FINE)
            single = kind == "sound" and index % 3
            scan = _single_line(grid, rng) if single else specimen_scan(own, rng)
            heat = truth * scanned_light(
                scan.centres_mm, scan.lit, scan.width_mm, errors, grid, rng
            )
            light = scan.illumination(*grid)
            # Every other plate is told only an array of its light, and not which line is which.
            light = Illumination(light.values) if index % 2 else light
            fit = fit_line(camera.line(heat, rng), light)
            yield _Result(pairs, stripes, on_pixels(truth, 1), calls_or_none(fit, grid[1]))
            progress.report(f"{self.frames} frames: plate {index + 1} of {count}, {kind}")

    def _stripes(self, kind: Kind, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the edges of each stripe, and its absorption with 1 for sound metal."""
        sound, black = self.specimen.absorption
        if kind == "levels":
            levels = np.array(self.config.absorptions) / sound
            return pairs[: len(levels), :1, 0] + [0, _LEVEL_STRIPE_MM], levels
        solid = np.stack([pairs[:, 0, 0], pairs[:, 1, 1]], axis=1)
        stripes = {"pairs": pairs.reshape(-1, 2), "solid": solid, "sound": solid[:0]}[kind]
        return stripes, np.full(len(stripes), black / sound)


def _single_line(grid: tuple[int, float], rng: np.random.Generator) -> Scan:
    width_mm = rng.uniform(0.4, 1)
    step_mm, end_mm = width_mm * rng.uniform(0.7, 4), grid[0] * grid[1]
    positions = np.arange(0.2 * end_mm, 0.8 * end_mm, step_mm)
    return Scan(positions, np.zeros(1), np.ones((len(positions), 1), bool), width_mm)


def _pattern(result: _Result) -> np.ndarray:
    """Return the absorption, in which a plate without calls resolves nothing."""
    return result.calls.absorption.value[0] if result.calls else np.zeros(len(result.truth))


def _within(defect: Defect, places_mm: Any) -> Any:
    return (defect.left_mm <= places_mm) & (places_mm <= defect.right_mm)


def _over(result: _Result, place_mm: float) -> list[Defect]:
    return [d for d in (result.calls.defects if result.calls else ()) if _within(d, place_mm)]


def _called_apart(result: _Result) -> list[bool]:
    """Tell for each pair whether its two stripes are two rows of the table of defects."""
    found = [[_over(result, stripe.mean()) for stripe in pair] for pair in result.pairs_mm]
    return [bool(left and right and left != right) for left, right in found]
