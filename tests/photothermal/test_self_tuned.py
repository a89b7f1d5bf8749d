import numpy as np
import pytest

from proxfold.base.streams import stream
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
