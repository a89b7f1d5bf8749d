import struct
import sys
from unittest.mock import Mock

import h5py
import numpy as np
import pytest
import scipy.io
import tifffile
from PIL import Image

from proxfold.base.errors import InputError
from proxfold.recordings.opening import open_recording
from proxfold.recordings.timing import agreed_rate_hz, timing_problems
from tests.recordings import writers

VIDEO = np.random.default_rng(0).integers(5000, 9000, (5, 6, 7), dtype=np.uint16)
EVERY_WRITER = {
    **writers.VIDEO_WRITERS,
    "frame.irb": lambda path, video: writers.irb(path, video[0]),
    "run.seq": writers.flir,
}


def everything(path, variable=None):
    recording = open_recording(path, variable)
    return recording.read((slice(None),) * len(recording.shape))


@pytest.mark.parametrize("name", writers.VIDEO_WRITERS)
def test_any_part_of_a_video_reads_as_written(name, tmp_path):
    writers.VIDEO_WRITERS[name](tmp_path / name, VIDEO)
    recording = open_recording(tmp_path / name)
    assert recording.shape == VIDEO.shape
    for index in (np.s_[:, :, :], np.s_[3, 1:4, :], np.s_[1:2, :, 2:], np.s_[1:4, 2, 1:3]):
        np.testing.assert_array_equal(recording.read(index), VIDEO[index], strict=False)


@pytest.mark.parametrize("name", EVERY_WRITER)
def test_a_truncated_file_is_refused_on_opening(name, tmp_path, capfd):
    path = tmp_path / name
    EVERY_WRITER[name](path, VIDEO)
    data = path.read_bytes()
    # The last bytes of a TIFF file are padding, or tags that say nothing about its pixels.
    last = len(data) - (60 if "tif" in name.lower() else 1)
    for size in np.linspace(0, last, 23).astype(int):
        path.write_bytes(data[:size])
        with pytest.raises(InputError, match=name) as refusal:
            open_recording(path)
        assert "\n" not in str(refusal.value)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "header"), [("cedip.PTW", 420), ("frame.irb", 260), ("run.seq", 130)]
)
def test_fuzzed_headers_are_refused_with_a_reason_or_read_within_the_file(name, header, tmp_path):
    path = tmp_path / name
    EVERY_WRITER[name](path, VIDEO)
    data, rng, refused = path.read_bytes(), np.random.default_rng(1), 0
    escaped = set()
    for _ in range(600):
        damaged = bytearray(data)
        for place in rng.integers(0, header, rng.integers(1, 6)):
            word = rng.choice([0, 1, 2**15, 2**31 - 1, 2**31, 2**32 - 1, rng.integers(2**32)])
            struct.pack_into("<I", damaged, place, word)
        path.write_bytes(damaged)
        try:
            assert 0 < everything(path).size <= len(data) / 2
        except InputError as error:
            refused += 1
            # A cause would be an exception that the reader's own checks left to a library.
            escaped.add(type(error.__cause__))
    assert 50 < refused < 600
    assert escaped == {type(None)} or name == "run.seq"  # flirpy parses the calibration.


def test_headers_that_claim_more_than_the_file_holds(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        header = {"descr": "<u2", "fortran_order": False, "shape": (10**6, 10**3, 10**3)}
        np.lib.format.write_array_header_1_0(file, header)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("video", (10**4, 500, 500), "u2", chunks=(1, 500, 500))[0] = 1
    with h5py.File(tmp_path / "b.h5", "w") as file:
        file.create_dataset("video", (10**4, 500, 500), "u2")
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=f"{path.name}: is cut short"):
            open_recording(path)


def test_irb_interpolates_its_table(tmp_path):
    table = 200 + np.arange(256.0) ** 1.1
    writers.irb(tmp_path / "a.irb", VIDEO[0], table)
    high, low = np.divmod(VIDEO[0], 256)
    expected = table[high] + (table[high + 1] - table[high]) * low / 256
    np.testing.assert_allclose(everything(tmp_path / "a.irb"), expected, rtol=1e-6)


def test_flir_counts_follow_plancks_law(tmp_path):
    writers.flir(tmp_path / "a.seq", VIDEO)
    planck = writers.PLANCK
    kelvin = planck["b"] / np.log(planck["r1"] / (planck["r2"] * (VIDEO + 0.0 + planck["o"])) + 1)
    np.testing.assert_allclose(everything(tmp_path / "a.seq"), kelvin - 273.15, atol=1e-4)
    assert agreed_rate_hz(open_recording(tmp_path / "a.seq")) == 25


def test_flir_without_its_extra_says_what_to_install(tmp_path, monkeypatch):
    writers.flir(tmp_path / "a.seq", VIDEO)
    monkeypatch.setitem(sys.modules, "flirpy.io.fff", None)
    with pytest.raises(InputError, match="optional extra `flir`"):
        open_recording(tmp_path / "a.seq")


@pytest.mark.parametrize(
    ("name", "write", "words"),
    [
        ("a.irb", lambda path: writers.irb(path, VIDEO[0], compression=1), "compressed .irb"),
        ("a.irb", lambda path: writers.irb(path, VIDEO[0], images=2), "sequences"),
        ("a.irb", lambda path: writers.irb(path, VIDEO[0], kind=b"IRBIS 3"), "'IRBIS 3'"),
        ("a.ptw", lambda path: writers.ptw(path, VIDEO, version=b"3.00"), "version '3.00'"),
        ("a.seq", lambda path: writers.flir(path, VIDEO, subtype=3), "in PNG"),
        ("a.jpg", lambda path: Image.new("L", (8, 8)).save(path), "export CSV or radiometric"),
        ("a.tif", lambda path: tifffile.imwrite(path, np.zeros((8, 8, 3), "u1")), "colour"),
        ("a.npy", lambda path: np.save(path, np.array([{}, {}])), "not real numbers"),
        ("a.mat", lambda path: scipy.io.savemat(path, {"a": 1j * VIDEO}), "not real numbers"),
        ("a.mat", lambda path: scipy.io.savemat(path, {"a": [1, 2]}), "no image or video"),
    ],
)
def test_other_variants_are_refused_by_name(name, write, words, tmp_path):
    write(tmp_path / name)
    with pytest.raises(InputError, match=words):
        everything(tmp_path / name)


def test_one_of_two_videos_must_be_named(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"front": VIDEO, "run": {"rear": VIDEO + 1}})
    with pytest.raises(InputError, match=r"set `variable`.*'front' \(5 × 6 × 7\), 'run/rear'"):
        open_recording(tmp_path / "a.mat")
    np.testing.assert_array_equal(everything(tmp_path / "a.mat", "run.rear"), VIDEO + 1)
    with pytest.raises(InputError, match="no numeric variable 'back'"):
        open_recording(tmp_path / "a.mat", "back")


def test_a_look_up_table_gives_kelvin_axes_and_times(tmp_path):
    with h5py.File(tmp_path / "a.hdf5", "w") as file:
        file["Data/Tdata"] = VIDEO
        file["MetaData/LookUpTable"] = 290 + np.arange(2**16) / 1000
        file["MetaData/DomainValues"] = np.array([0, 1, 2, 3, 4, 5, 7]) / 50
    recording = open_recording(tmp_path / "a.hdf5")
    assert (recording.unit, recording.axes) == ("K", ("row", "column", "frame"))
    np.testing.assert_allclose(everything(tmp_path / "a.hdf5"), 290 + VIDEO / 1000)
    assert "jump at 1 frame" in timing_problems(recording)[0]


def test_ptw_stamps_run_on_past_midnight_and_are_compared_with_the_header(tmp_path):
    writers.ptw(tmp_path / "a.ptw", VIDEO)
    assert agreed_rate_hz(open_recording(tmp_path / "a.ptw")) == pytest.approx(100)
    writers.ptw(tmp_path / "b.ptw", VIDEO, stamp_step_s=0.025)
    (problem,) = timing_problems(open_recording(tmp_path / "b.ptw"))
    assert "100 Hz by the header and 40 Hz by the time stamps" in problem


def test_an_array_that_must_be_loaded_whole_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("proxfold.recordings.recording.MAX_WHOLE_BYTES", 100)
    np.savez(tmp_path / "a.npz", VIDEO)
    with pytest.raises(InputError, match="save one file per shot"):
        open_recording(tmp_path / "a.npz")


def test_packed_flir_frames_read_like_plain_ones(tmp_path):
    writers.flir(tmp_path / "a.seq", VIDEO)
    writers.flir(tmp_path / "a.csq", VIDEO, subtype=4)
    np.testing.assert_array_equal(everything(tmp_path / "a.csq"), everything(tmp_path / "a.seq"))


def test_a_matlab_object_beside_the_video_is_passed_over(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"video": VIDEO})
    data = (tmp_path / "a.mat").read_bytes()
    names = b"".join(struct.pack("<2H4s", 1, 4, name) for name in (b"note", b"MCOS", b"text"))
    opaque = struct.pack("<4I", 6, 8, 17, 0) + names + struct.pack("<2I", 14, 0)
    element = struct.pack("<2I", 14, len(opaque)) + opaque
    (tmp_path / "a.mat").write_bytes(data[:128] + element + data[128:])
    np.testing.assert_array_equal(everything(tmp_path / "a.mat"), VIDEO)


def test_temperatures_are_not_looked_up_again(tmp_path):
    with h5py.File(tmp_path / "a.hdf5", "w") as file:
        file["Data/Tdata"], file["MetaData/LookUpTable"] = VIDEO / 20, np.arange(2.0**16)
    np.testing.assert_array_equal(everything(tmp_path / "a.hdf5"), VIDEO / 20)


@pytest.mark.parametrize(
    ("metadata", "rate_hz"),
    [({"finterval": 0.02}, 50), ({"finterval": 5, "tunit": "ms"}, 200), ({"fps": 7}, None)],
)
def test_imagej_gives_the_frame_rate(tmp_path, metadata, rate_hz):
    tifffile.imwrite(tmp_path / "a.tif", VIDEO, imagej=True, metadata={"axes": "TYX", **metadata})
    assert open_recording(tmp_path / "a.tif").frame_rate_hz == pytest.approx(rate_hz)


def test_a_missing_hdf5_filter_is_not_damage(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        options = {"chunks": VIDEO.shape, "compression": 32001, "allow_unknown_filter": True}
        video = file.create_dataset("video", VIDEO.shape, VIDEO.dtype, **options)
        video.id.write_direct_chunk((0, 0, 0), b"packed")
    with pytest.raises(InputError, match="filter 32001, which is not installed"):
        open_recording(tmp_path / "a.h5")


@pytest.mark.parametrize(
    ("error", "words"), [(OSError(24, "x"), "Too many open files"), (MemoryError(), "more memory")]
)
def test_a_limit_of_the_system_is_not_damage(tmp_path, monkeypatch, error, words):
    np.save(tmp_path / "a.npy", VIDEO)
    monkeypatch.setattr(np, "memmap", Mock(side_effect=error))
    with pytest.raises(InputError, match=words):
        everything(tmp_path / "a.npy")
