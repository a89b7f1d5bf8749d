"""Maximum thermograms of the specimen on disk, and scoring any method on them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from proxfold.base.arrays import read_array
from proxfold.base.errors import InputError
from proxfold.base.streams import Stream, stream
from proxfold.paper.photothermal.settings import Label, SpecimensToFilm
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.simulation.experiment import film_specimen
from proxfold.photothermal.simulation.scores import score_pattern, wasserstein
from proxfold.photothermal.simulation.specimen import stripe_pattern

Method = Callable[[Measurement], np.ndarray]
"""From a measurement to a pattern of shape (columns,), at any scale."""


@dataclass(frozen=True)
class Specimens:
    """Thermograms of shape (specimens, shots, columns), simulated or a user's own."""

    settings: SpecimensToFilm
    thermograms: np.ndarray
    simulated: bool

    @classmethod
    def film(cls, settings: SpecimensToFilm, name: Stream = "specimen") -> Self:
        """Simulate each specimen's video, and keep the frame of the maximum thermogram."""
        specimen = settings.specimen
        peak = np.abs(specimen.times_s - settings.time_s).argmin()
        rngs = (stream(settings.seed, name, 0, index) for index in range(settings.count))
        frames = [film_specimen(specimen, settings.plate, rng)[:, peak].copy() for rng in rngs]
        return cls(settings, np.stack(frames), simulated=True)

    @classmethod
    def read(cls, settings: SpecimensToFilm, path: Path) -> Self:
        """Take a user's thermograms, (shots, columns), in place of the simulation."""
        values = read_array(path)
        if values.shape[1:] != (settings.specimen.columns,):
            raise InputError(
                f"{path}: has shape {values.shape}, not (shots, {settings.specimen.columns}) as "
                "photothermal.specimen.columns says"
            )
        specimens = cls(settings, np.array(values)[None], simulated=False)
        specimens.measurements()  # Refuses NaN and the like before anything is trained.
        return specimens

    def save(self, path: Path) -> None:
        """Write the thermograms and their settings to an ``.npz`` file."""
        np.savez(path, self.settings.model_dump_json(), self.thermograms, self.simulated)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what ``save`` wrote."""
        text, thermograms, simulated = np.load(path).values()
        return cls(SpecimensToFilm.model_validate_json(text.item()), thermograms, bool(simulated))

    @property
    def origin(self) -> str:
        """What a figure or table says of its data."""
        return "simulated" if self.simulated else "measured"

    @property
    def truth(self) -> np.ndarray:
        """The stripes, (columns,)."""
        return stripe_pattern(self.settings.specimen, self.settings.plate.pixel_mm)

    def measurements(self) -> list[Measurement]:
        """Return each specimen in the form that the methods take."""
        plate, time_s = self.settings.plate, self.settings.time_s
        return [Measurement.of_thermograms(shots, plate, time_s) for shots in self.thermograms]

    def score(self, methods: Iterable[tuple[Label, Method]], folder: Path) -> None:
        """Write ``specimen.csv``, with means over the specimens, and the first one's patterns."""
        rows, firsts, measurements = [], [], self.measurements()
        for label, method in methods:
            patterns = [method(measurement) for measurement in measurements]
            patterns = [pattern / (np.abs(pattern).max() or 1) for pattern in patterns]
            means = pd.DataFrame([self._scores(pattern) for pattern in patterns]).mean()
            rows.append({**dict(label), **means, "specimens": len(patterns), "data": self.origin})
            firsts.append(patterns[0])
        folder.mkdir(exist_ok=True)
        pd.DataFrame(rows).round(4).to_csv(folder / "specimen.csv", index=False)
        np.save(folder / "patterns.npy", firsts)

    def _scores(self, pattern: np.ndarray) -> dict[str, float]:
        specimen, pixel_mm = self.settings.specimen, self.settings.plate.pixel_mm
        score = score_pattern(pattern, specimen.pairs_mm, pixel_mm)
        return {
            "wasserstein": wasserstein(pattern, self.truth),
            "resolved_pairs": sum(score.resolved),
            "closest_pair_resolved": score.resolved[int(np.argmin(specimen.gaps_mm))],
            "false_calls": score.false_calls,
            "lowest_value": pattern.min(),
            "empty_patterns": not pattern.any(),
        }
