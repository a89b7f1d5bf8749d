import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proxfold.base.errors import InputError
from proxfold.recordings.faults import Fault
from proxfold.recordings.layout import Layout
from proxfold.recordings.reduction import Reducer
from proxfold.recordings.shots import Shot

FRAMES, ROWS, COLUMNS, BANDS, NOISE = 30, 24, 120, 2, 3
RISE = 2000 * np.outer(
    np.sin(np.linspace(0, 2.5, FRAMES)), np.exp(-(((np.arange(COLUMNS) - 50) / 25) ** 2))
)


def filmed(dtype=np.uint16):
    rng = np.random.default_rng(0)
    offsets = rng.normal(6000, 100, (ROWS, COLUMNS))
    return (offsets + RISE[:, None] + rng.normal(0, NOISE, (FRAMES, ROWS, COLUMNS))).astype(dtype)


def reduced(video, bands=BANDS, **keys):
    reducer = Reducer(Layout(axes=("frame", "row", "column"), **keys), video.shape[1:], bands, 8)
    shot = reducer.video(Shot("shot", lambda start, stop: video[start:stop]), len(video))
    return shot, {fault: count for fault, count in reducer.tally.counts().items() if count}


def assert_true_rise(shot, tolerance=2.5 * NOISE):
    expected = (RISE - RISE[shot.kept.argmax()])[shot.kept, None]
    assert np.abs(shot.rise[shot.kept] - expected).max() < tolerance


@pytest.mark.parametrize("dtype", [np.uint16, np.int16, ">u2", np.int32, np.float32, np.float64])
@pytest.mark.parametrize("memory_order", [(0, 1, 2), (0, 2, 1), (1, 2, 0), (2, 1, 0)])
def test_a_clean_video_gives_its_plain_means_in_floating_point(dtype, memory_order):
    video = filmed(dtype).transpose(memory_order).copy().transpose(np.argsort(memory_order))
    shot, faults = reduced(video)
    plain = (video.astype(float) - video[0]).reshape(FRAMES, BANDS, -1, COLUMNS).mean(axis=2)
    np.testing.assert_allclose(shot.rise, plain, atol=2e-3)
    assert shot.rise.min() < 0
    assert not faults


@pytest.mark.parametrize(
    ("dtype", "where", "value", "expected"),
    [
        (np.uint16, np.s_[:, [3, 4, 20], [50, 50, 7]], 6100, {Fault.DEAD: 3}),
        (np.uint16, np.s_[:, [3, 20], 50], [0, 65535], {Fault.DEAD: 2}),
        (np.uint16, np.s_[:, :, 49], 0, {Fault.DEAD: ROWS, Fault.FILLED: 1}),
        (np.uint16, np.s_[:, 5], 0, {Fault.DEAD: COLUMNS}),
        (np.uint16, np.s_[[0, 9], [3, 4], 50], 0, {Fault.NO_READING: 2}),
        (np.uint16, np.s_[9:12, 3, 50], 16383, {Fault.SATURATED: 1}),
        (np.uint16, np.s_[9, 3, 50], 30000, {Fault.ERRATIC: 1}),
        (np.float32, np.s_[:, 3, 50], np.nan, {Fault.NAN: 1}),
        (np.float32, np.s_[[0, 9, 9], 3, [50, 51, 52]], [np.nan, np.inf, 3e38], {Fault.NAN: 3}),
        (np.float64, np.s_[[0, 9], 3, [50, 51]], [-273.15, -273.1], {Fault.NO_READING: 2}),
        (np.uint16, np.s_[[0, 12]], 0, {Fault.BLANK: 2}),
        (np.uint16, np.s_[12], 6000, {Fault.BLANK: 1}),
        (np.uint16, np.s_[0, 12:], 0, {Fault.BLANK: 1}),
        (np.float32, np.s_[12], np.nan, {Fault.BLANK: 1}),
    ],
)
def test_each_fault_is_counted_and_leaves_the_true_rise(dtype, where, value, expected):
    video = filmed(dtype)
    video[where] = value
    shot, faults = reduced(video)
    assert faults == expected
    assert shot.kept.sum() == FRAMES - expected.get(Fault.BLANK, 0)
    assert_true_rise(shot)


@pytest.mark.parametrize("chunk_frames", [FRAMES, 10])
def test_frozen_frames_are_dropped_also_between_chunks(chunk_frames, monkeypatch):
    pixels = chunk_frames * ROWS * COLUMNS
    monkeypatch.setattr("proxfold.recordings.reduction.CHUNK_PIXELS", pixels)
    video = filmed(np.float32)
    video[:, 0, 0] = np.nan
    video[10:12] = video[9]
    shot, faults = reduced(video)
    assert faults == {Fault.FROZEN: 2, Fault.NAN: 1}
    assert np.flatnonzero(~shot.kept).tolist() == [10, 11]
    assert_true_rise(shot)


@pytest.mark.parametrize("keys", [{}, {"saturation": 7800}])
def test_frames_with_a_clipped_peak_are_dropped(keys):
    shot, faults = reduced(np.minimum(filmed(), 7800), **keys)
    assert faults[Fault.SATURATED] == np.count_nonzero(filmed().max(axis=0) >= 7800)
    assert 5 < faults[Fault.PATCHY] == FRAMES - shot.kept.sum() < 20
    assert_true_rise(shot, 4 * NOISE)


def test_zero_is_a_reading_on_the_celsius_scale():
    video = np.round((filmed(float) - 6000) / 10)
    assert (video == 0).any()
    assert Fault.NO_READING not in reduced(video)[1]


def test_masks_hide_marker_lines():
    video = filmed(float)
    video[:, :, 48:54] *= 0.7
    video[:, 2:4] *= 0.5
    video[:, 14:, 70:100] = np.nan
    masks = [{"columns": (48, 54)}, {"rows": (2, 4)}, {"rows": (13, 24), "columns": (70, 100)}]
    shot, faults = reduced(video, masks=masks)
    assert faults == {Fault.MASKED: 22 * 6 + 2 * COLUMNS + 11 * 30, Fault.FILLED: 36}
    assert_true_rise(shot)


def test_a_gap_too_wide_to_bridge_is_refused():
    with pytest.raises(InputError, match=r"columns \[40, 60\] are masked, dead"):
        reduced(filmed(), masks=[{"columns": (40, 60)}])


def test_a_video_without_noise_keeps_its_cold_pixels():
    video = np.broadcast_to((6000 + RISE[:, None] ** 3 / 2000**2), (FRAMES, ROWS, COLUMNS))
    shot, faults = reduced(video.astype(np.uint16))
    assert Fault.DEAD not in faults
    assert not shot.rise[..., 95:].any()


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**16), st.integers(1, 3), st.floats(0, 0.01))
def test_scattered_nan_agrees_with_numpys_nanmean(seed, bands, share):
    video = filmed(float)
    video[np.random.default_rng(seed).random(video.shape) < share] = np.nan
    shot, _ = reduced(video, bands)
    rises = (video - video[0]).reshape(FRAMES, bands, -1, COLUMNS)
    few_lost = np.isnan(rises).sum(axis=2) <= 1
    expected = np.nanmean(rises, axis=2)
    np.testing.assert_allclose(shot.rise[few_lost], expected[few_lost], atol=2e-3)
    assert_true_rise(shot, 4 * NOISE)
