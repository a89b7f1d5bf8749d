"""Simulated recordings, as a 14-bit camera would save them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from proxfold.base.errors import InputError
from proxfold.base.folders import MANIFEST, require_results, writing_results
from proxfold.base.streams import stream
from proxfold.inspection.progress import tracked
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.simulation.simulator import HeatSolver
from proxfold.photothermal.simulation.specimen import Specimen, scan_light, stripe_pattern

STEEL = Plate(
    pixel_mm=0.065, thickness_mm=3, diffusivity_mm2_s=16, pulse_s=0.05, geometry="transmission"
)
FIVE_PAIRS = Specimen()
FULL_SCALE = 2**14 - 1
_AMBIENT, _OFFSET_SPREAD, _GAIN_SPREAD, _PEAK_RISE = 6000, 100, 0.001, 4000
_DRIFT_PER_S, _FAULTY_SHARE, _MARKER_CONTRAST = 30, 0.001, 0.2


@dataclass(frozen=True)
class Demonstration:
    """What is filmed, and how.

    Attributes:
        rows: Of the image. The noise is set for their mean, to the specimen's ``snr_db``.
        faults: Whether to add drift, faulty pixels and frames, and a marker line.
        pulse_start_s: From the first frame; the set-up file does not give it away.
        marker_mm: The marker line's edges. Equal ones leave it out.
    """

    plate: Plate = STEEL
    specimen: Specimen = FIVE_PAIRS
    rows: int = 8
    faults: bool = True
    seed: int = 0
    pulse_start_s: float = 0.1037
    marker_mm: tuple[float, float] = (40.3, 40.6)

    @property
    def marker_columns(self) -> list[int]:
        """The first column under the marker line, and one past the last."""
        return [round(edge / self.plate.pixel_mm) for edge in self.marker_mm]

    def setup(self) -> dict[str, Any]:
        """Return the keys of the set-up file."""
        marked = self.faults and self.marker_mm[0] < self.marker_mm[1]
        return {
            "title": "Five pairs of stripes on steel",
            "simulated": True,
            **self.plate.model_dump(exclude_defaults=True),
            "axes": ["shot", "frame", "row", "column"],
            "frame_rate_hz": self.specimen.frame_rate_hz,
            **({"masks": [{"columns": self.marker_columns}]} if marked else {}),
        }

    def shots(self) -> Iterator[np.ndarray]:
        """Yield each shot's counts, (frames, rows, columns)."""
        specimen, rng = self.specimen, stream(self.seed, "specimen")
        heat = self._heat(rng)
        clock_s = np.arange(specimen.frames) / specimen.frame_rate_hz
        solver = HeatSolver(self.plate, heat.shape[1:], clock_s - self.pulse_start_s)
        peaks = HeatSolver(self.plate, heat.shape[1:], specimen.peak_time_s(self.plate)).film(heat)
        counts = _PEAK_RISE / peaks.max()
        averaged = self.rows if heat.ndim == 2 else 1
        noise = counts * np.sqrt(np.mean(peaks**2) * averaged) * 10 ** (-specimen.snr_db / 20)
        image = (self.rows, specimen.columns)
        offsets = rng.normal(_AMBIENT, _OFFSET_SPREAD, image).astype(np.float32)
        gains = (counts * rng.normal(1, _GAIN_SPREAD, image)).astype(np.float32)
        faults = _Faults(image, stream(self.seed, "specimen", 1)) if self.faults else None
        if faults:
            gains[:, slice(*self.marker_columns)] *= 1 - _MARKER_CONTRAST
        for number, shot in enumerate(tracked(heat, len(heat), "Simulating shots")):
            video = np.empty((specimen.frames, *image), np.uint16)
            drift = faults.drift(number, clock_s) if faults else 0 * clock_s
            for frame, rise, shift in zip(video, solver.film(shot), drift, strict=True):
                reading = rng.standard_normal(image, np.float32) * float(noise) + rise * gains
                frame[:] = np.clip(reading + offsets + float(shift + 0.5), 0, FULL_SCALE)
            yield faults.spoil(video) if faults else video

    def write(self, folder: Path, force: bool = False) -> None:
        """Write one file for each shot, ``setup.yaml``, and the truth.

        Args:
            folder: A new one, or one that holds an earlier demonstration.
            force: Allows any other folder, and replaces files of the same names there.
        """
        used = folder.is_dir() and any(not entry.name.startswith(".") for entry in folder.iterdir())
        if used and not force and not (folder / MANIFEST).exists():
            raise InputError(f"{folder}: is not empty; give a new folder, or --force")
        require_results(folder, ["setup.yaml"], [], force)
        with writing_results(folder, force=force) as drafts:
            for number, video in enumerate(self.shots(), 1):
                np.save(drafts / f"shot_{number}.npy", video)
            self._write_beside(drafts)
            text = yaml.safe_dump(self.setup(), sort_keys=False, default_flow_style=None)
            (drafts / "setup.yaml").write_text(text, encoding="utf-8")

    def _heat(self, rng: np.random.Generator) -> np.ndarray:
        """Return what each shot leaves: (shots, columns), or (shots, rows, columns)."""
        return scan_light(self.specimen, self.plate.pixel_mm, rng) * self._absorption()

    def _absorption(self) -> np.ndarray:
        sound, black = self.specimen.absorption
        return sound + (black - sound) * stripe_pattern(self.specimen, self.plate.pixel_mm)

    def _write_beside(self, folder: Path) -> None:
        edges = self.specimen.pairs_mm.reshape(-1, 2)
        np.savetxt(
            folder / "stripes.csv", edges, "%.3f", ",", header="left_mm,right_mm", comments=""
        )


class _Faults:
    """The faults of one camera: some pixels are always dead, and the rest strikes at random."""

    def __init__(self, image: tuple[int, int], rng: np.random.Generator) -> None:
        self._rng, count = rng, max(round(_FAULTY_SHARE * image[0] * image[1]), 3)
        self._dead, self._hot, self._loose = rng.integers(0, image, (3, count, 2)).swapaxes(1, 2)
        self._stuck_at = rng.choice([0, _AMBIENT, FULL_SCALE], count)

    def drift(self, shot: int, clock_s: np.ndarray) -> np.ndarray:
        """Return the shift of all pixels in each frame, as the camera warms up."""
        return 2 * shot + self._rng.normal(_DRIFT_PER_S, _DRIFT_PER_S / 3) * clock_s

    def spoil(self, video: np.ndarray) -> np.ndarray:
        """Add faulty pixels and frames, in place."""
        rng, frames = self._rng, len(video)
        video[:, *self._dead] = self._stuck_at
        for pixels, value in ((self._hot, FULL_SCALE), (self._loose, 0)):
            video[rng.integers(0, frames, pixels.shape[1]), *pixels] = value
        blank, frozen = rng.choice(np.arange(1, frames, 2), 2, replace=False)
        if rng.random() < 0.2:
            video[frozen] = video[frozen - 1]
        if rng.random() < 0.2:
            video[blank] = 0
        return video
