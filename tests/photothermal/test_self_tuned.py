import numpy as np
import pytest

from proxfold.base.streams import stream
from proxfold.photothermal import windows
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.self_tuned import THRESHOLD, smoothed_pattern, solve
from proxfold.photothermal.simulation.experiment import film_specimen
from proxfold.photothermal.simulation.specimen import Specimen, stripe_pattern


@pytest.mark.parametrize("snr_db", [25, 55])
def test_bistas_own_threshold_beats_fistas_at_any_noise(plate, snr_db):
    specimen = Specimen(snr_db=snr_db)
    video = film_specimen(specimen, plate, stream(0, "test"), [0.165])
    measurement = Measurement.of_video(video, plate, [0.165])

    def likeness(threshold):
        pattern = smoothed_pattern(measurement, solve(measurement, "bista", threshold=threshold))
        return pattern @ stripe_pattern(specimen, plate.pixel_mm) / np.linalg.norm(pattern)

    assert likeness(None) > likeness(THRESHOLD)


@pytest.mark.parametrize("method", ["bista", "nonneg_fista"])
def test_a_wide_plate_in_windows_gives_the_signal_of_the_whole(plate, monkeypatch, method):
    starts = tuple(np.arange(8.0, 160, 13))
    specimen = Specimen(
        columns=2601, pair_starts_mm=starts, gaps_mm=(1,) * len(starts), shots_per_position=1
    )
    video = film_specimen(specimen, plate, stream(0, "test"), [0.165])
    measurement = Measurement.of_video(video, plate, [0.165])
    in_windows = solve(measurement, method, steps=500)
    monkeypatch.setattr(windows, "WIDEST_WHOLE", 100)
    whole = solve(measurement, method, steps=500)
    assert 0 < np.linalg.norm(in_windows - whole) < 0.01 * np.linalg.norm(whole)
