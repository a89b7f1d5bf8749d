import itertools

import numpy as np
import pytest
import tifffile

from proxfold.base.errors import InputError
from proxfold.recordings.layout import Layout
from proxfold.recordings.shots import Shots
from tests.recordings import writers

AXES = ("shot", "frame", "row", "column")
DATA = np.random.default_rng(0).integers(5000, 9000, (11, 12, 5, 6), dtype=np.uint16)


def loaded(*inputs, axes=AXES, **keys):
    shots = Shots(inputs, Layout(axes=axes, **keys))
    values = np.stack([shot.read(0, shots.shape[0]) for shot in shots])
    assert values.shape == (len(shots), *shots.shape)
    return values


@pytest.fixture
def folder(tmp_path):
    for number, shot in enumerate(DATA, 1):
        np.save(tmp_path / f"{'Shot' if number % 2 else 'shot'}_{number}.npy", shot)
    return tmp_path


def test_one_file_with_its_axes_in_any_order(tmp_path):
    for order in itertools.permutations(range(4)):
        np.save(tmp_path / "all.npy", DATA.transpose(order))
        values = loaded(tmp_path / "all.npy", axes=[AXES[axis] for axis in order])
        np.testing.assert_array_equal(values, DATA)


def test_a_file_for_each_shot_in_natural_order(folder):
    for name in ("setup.yaml", "notes.txt", "._shot_1.npy"):
        (folder / name).write_text("not a recording")
    np.testing.assert_array_equal(loaded(folder), DATA)
    np.testing.assert_array_equal(loaded(*sorted(folder.glob("[Ss]*.npy")), axes=AXES[1:]), DATA)
    assert Shots([folder], Layout(axes=AXES)).remarks(None) == [
        "Not read as part of the recording: notes.txt."
    ]


@pytest.mark.parametrize(
    ("suffix", "write"), [(".tif", tifffile.imwrite), (".CSV", lambda p, v: np.savetxt(p, v, "%d"))]
)
def test_a_folder_of_frames_for_each_shot(suffix, write, tmp_path):
    for number, shot in enumerate(DATA[:3], 9):
        (tmp_path / f"shot{number}").mkdir()
        for frame, image in enumerate(shot):
            write(tmp_path / f"shot{number}" / f"{frame}{suffix}", image)
    (tmp_path / "report").mkdir()
    for name in ("report.html", "pattern.csv"):
        (tmp_path / "report" / name).write_text("1,2\n3,4")
    np.testing.assert_array_equal(loaded(tmp_path), DATA[:3])
    np.testing.assert_array_equal(loaded(tmp_path / "shot10"), DATA[1:2])
    next((tmp_path / "shot11").iterdir()).unlink()
    with pytest.raises(InputError, match="shot11: has 11 frames, but the first shot has 12"):
        loaded(tmp_path)


def test_region_of_interest_and_horizontal_stripes(folder):
    values = loaded(folder, frames=(2, 9), rows=(1, 4), columns=(2, 6), stripes="Horizontal")
    np.testing.assert_array_equal(values, DATA[:, 2:9, 1:4, 2:6].swapaxes(2, 3))


def test_shots_of_unequal_length_can_be_cut_to_the_same_frames(folder):
    np.save(folder / "shot_2.npy", DATA[1, :11])
    with pytest.raises(InputError, match=r"shot_2\.npy: has 11 frames.*set `frames`"):
        loaded(folder)
    np.testing.assert_array_equal(loaded(folder, frames=(0, 11)), DATA[:, :11])


@pytest.mark.parametrize(
    ("spoil", "keys", "words"),
    [
        (lambda f: np.save(f / "shot_12.npy", DATA[0, :, :4]), {}, "shot_12.npy: has shape"),
        (
            lambda f: (f / "shot_10.npy").write_bytes((f / "shot_2.npy").read_bytes()[:-1]),
            {},
            "cut",
        ),
        (lambda f: writers.ptw(f / "shot_12.ptw", DATA[0]), {}, "both .npy and .ptw"),
        (lambda f: None, {"rows": (0, 6)}, "has 5 rows, too few"),
        (lambda f: None, {"axes": ("shot", "column")}, "does not fit axes"),
        (lambda f: [file.unlink() for file in f.iterdir()], {}, "holds no recordings"),
    ],
)
def test_a_bad_input_is_refused_before_any_pixel_is_read(spoil, keys, words, folder):
    spoil(folder)
    with pytest.raises(InputError, match=words):
        Shots([folder], Layout(**{"axes": AXES, **keys}))


def test_axes_must_agree_with_a_format_that_fixes_them(tmp_path):
    writers.ptw(tmp_path / "a.ptw", DATA[0])
    with pytest.raises(InputError, match=r"its axes are \[frame, row, column\]"):
        loaded(tmp_path / "a.ptw", axes=("row", "column", "frame"))


def test_one_shot_is_taken_without_opening_those_before_it(folder):
    np.save(folder / "shot_12.npy", DATA[:3])
    np.save(folder / "shot_13.npy", DATA[3:5])
    shots = Shots([folder / "shot_12.npy", folder / "shot_13.npy"], Layout(axes=AXES))
    np.testing.assert_array_equal([shots[n].read(0, 12) for n in range(len(shots))], DATA[:5])
    for name in ("shot_12.npy", "shot_13.npy"):
        (folder / name).unlink()
    shots = Shots([folder], Layout(axes=AXES))
    (folder / "shot_2.npy").unlink()
    np.testing.assert_array_equal(shots[9].read(0, 12), DATA[9])


@pytest.mark.parametrize(("span", "idle"), [((0, 2), True), ((0, 3), False), ((5, 9), True)])
def test_a_mask_that_covers_nothing_is_remarked_on(folder, span, idle):
    layout = Layout(axes=AXES, columns=(2, 5), masks=[{"columns": span}])
    assert any("cover nothing" in line for line in Shots([folder], layout).remarks(None)) == idle


def test_a_shot_has_the_time_stamps_of_the_frames_in_use(tmp_path):
    writers.flir(tmp_path / "a.seq", np.full((6, 4, 5), 9000))
    (shot,) = Shots([tmp_path / "a.seq"], Layout(axes=("frame", "row", "column"), frames=(2, 5)))
    np.testing.assert_allclose(shot.times_s - 1_600_000_000, [0.08, 0.12, 0.16], atol=1e-6)
