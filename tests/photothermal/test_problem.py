import numpy as np
import pytest
from scipy import fft, ndimage

from benchmarks import plain
from proxfold.paper.photothermal.sets import Sets
from proxfold.paper.photothermal.settings import SetsToDraw
from proxfold.photothermal.problem import Sampler


def test_the_uniform_test_patterns_are_those_of_the_authors_scores(structured, shared):
    scene = {"shots": 2, "defect_width_mm": 1.365, "thinned": True, "line_width_mm": None}
    problem = structured.changed({"scene": scene})
    sets = Sets.draw(
        SetsToDraw(name="uniform", problem=problem, sets=250, seed=1, pattern_seed=2012)
    )
    np.testing.assert_array_equal(
        sets.patterns, np.load(shared("reference/uniform.npz"))["pattern"]
    )


def test_stripes_and_lines_are_as_table_one_says(structured):
    sampler, rng = Sampler(structured), np.random.default_rng(0)
    patterns, light = np.stack([sampler.pattern(rng) for _ in range(400)]), sampler.light(rng)
    for drawn, width in ((patterns, 15), (light, 12)):
        assert drawn[:, 20:-20].mean() == pytest.approx(1 - 0.99**width, rel=0.05)
        runs, _ = ndimage.label(drawn, [[0, 0, 0], [1, 1, 1], [0, 0, 0]])
        assert np.bincount(runs.ravel())[1:].min() == width


def test_data_are_the_blurred_signal_plus_the_authors_noise(structured):
    whole = Sampler(structured.changed({"band_limited": False}))
    pattern, light, modes = whole.draw(np.random.default_rng(0))
    noise = fft.idct(modes, norm="ortho") - plain.convolve(whole.gains, 1.0 * light * pattern)
    assert noise.var() == pytest.approx(0.001585, rel=0.01)
    banded = Sampler(structured).draw(np.random.default_rng(0)).modes
    np.testing.assert_allclose(banded, modes[:, : banded.shape[1]], atol=1e-6)


def test_the_band_follows_the_gains_and_the_noise(structured):
    def band(changes):
        return len(Sampler(structured.changed(changes)).gains)

    assert band({"scene": {"snr_db": 40}}) > band({}) > band({"times_s": [0.5]})
    assert band({"columns": 2560}) >= 2 * band({}) - 1


def test_the_test_sets_survive_the_disk(small, tmp_path):
    settings = SetsToDraw(name="small", problem=small, sets=3, seed=1)
    Sets.draw(settings).save(tmp_path / "sets.npz")
    sets, sampler = Sets.load(tmp_path / "sets.npz"), Sampler(small)
    truths = iter([sampler.signal(draw.pattern, draw.light) for draw in sets])
    (signal, _), _ = sets.score("half", [1], lambda _: [next(truths) / 2])
    np.testing.assert_allclose(signal.rows()["nmse_db"], 10 * np.log10(0.25))
