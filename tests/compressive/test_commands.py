from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from proxfold.base.errors import InputError
from proxfold.compressive.measurements import FORMAT, Measurements, sense
from proxfold.compressive.pictures import read_picture, write_picture
from proxfold.compressive.quality import psnr_db
from proxfold.compressive.recovery import recover
from proxfold.compressive.sensing.blocks import split

SAMPLES = Path(__file__).parent / "samples"
LINEAR = ("--method", "linear_mmse")


@pytest.fixture
def folder(tmp_path, monkeypatch, photograph):
    monkeypatch.chdir(tmp_path)
    write_picture(photograph, "a.png")
    sense(photograph, 0.3, block=16).save("a.npz")
    return tmp_path


@pytest.mark.xdist_group("ampnet")
def test_the_commands_equal_the_library_and_leave_a_photograph_to_ampnet(
    proxfold, folder, photograph
):
    options = ("--rate", 0.3, "--block", 32, "--noise", 0.01, "--seed", 4)
    assert proxfold("sense", "a.png", *options, "--out", "new/ö $1.bin").returncode == 0
    assert proxfold("recover", "new/ö $1.bin", "--out", "b.png").returncode == 0
    expected = recover(sense(photograph, 0.3, block=32, noise=0.01, seed=4), "ampnet")
    assert (read_picture("b.png") == expected).all()


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("shape", [(1, 1), (5, 19), (17, 3, 3), (9, 9, 4), (9, 9, 2)])
def test_any_size_and_depth_comes_back_exactly_at_rate_one(proxfold, folder, shape, dtype):
    pixels = np.random.default_rng(0).integers(np.iinfo(dtype).max, size=shape, dtype=dtype)
    write_picture(pixels, "c.png")
    proxfold("sense", "c.png", "--rate", 1, "--block", 8, "--out", "c.npz")
    proxfold("recover", "c.npz", *LINEAR, "--out", "d.png")
    np.testing.assert_array_equal(read_picture("d.png"), pixels, strict=True)


def test_noise_has_the_level_asked_for(photograph):
    clean, noisy = (sense(photograph, 0.5, block=16, noise=noise).values for noise in (0, 0.02))
    assert np.std(noisy - clean) == pytest.approx(0.02, rel=0.05)


def test_own_hardware(proxfold, folder, photograph):
    image = photograph[:70, :]
    masks = np.random.default_rng(0).integers(2, size=(128, 256), dtype=np.uint8)
    np.save("masks.npy", masks)
    np.save("y.npy", split(image.astype(float), 16) @ masks.T)
    own = ("--matrix", "masks.npy", "--size", "96x70", "--white", 255)
    assert proxfold("recover", "y.npy", *own, *LINEAR, "--out", "b.tif").returncode == 0
    assert psnr_db(image, read_picture("b.tif")) > 26
    assert proxfold("recover", "y.npy", *own, *LINEAR, "--out", "b.jpg").returncode == 0
    assert read_picture("b.jpg").dtype == np.uint8
    assert psnr_db(image, read_picture("b.jpg")) > 26
    proxfold("sense", "a.png", "--matrix", "masks.npy", "--out", "own.npz")
    proxfold("recover", "own.npz", *LINEAR, "--out", "c.png")
    assert psnr_db(read_picture("b.tif")[:64], read_picture("c.png")[:64]) > 55


@pytest.mark.parametrize("name", ["gaussian_v1.npz", "own_matrix_v1.npz"])
def test_files_of_version_1_open_with_the_same_matrix(name):
    ramp = np.arange(8 * 12, dtype=np.uint8).reshape(8, 12)
    assert (recover(SAMPLES / name, "linear_mmse") == ramp).all()


def test_a_file_of_another_matrix_is_refused(folder):
    header, arrays = FORMAT.load(Path("a.npz"))
    header["layout"]["seed"] = 1
    FORMAT.save(Path("a.npz"), header, arrays)
    with pytest.raises(InputError, match="another matrix"):
        Measurements.load("a.npz")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        *[(f"sense a.png --rate {r} --out a.npz", "rate must be") for r in (0, -1, 1.5, "nan")],
        ("sense a.png --out a.npz", "give --rate"),
        ("sense a.png --rate 0.3 --block 65 --out a.npz", "block"),
        ("sense a.png --rate 0.3 --noise -1 --out a.npz", "noise"),
        ("sense a.png --rate 0.3 --out a.png", "is an input"),
        ("sense a.png --rate 0.3 --noise 1e39 --out a.npz", "noise"),
        ("sense a.png --rate 0.3 --out .", ".: is a folder"),
        ("recover a.npz --out a.png/b.png", "a.png: is not a folder"),
        ("sense a.png --rate 0.3 --out b.png", "not an image"),
        ("sense none.png --rate 0.3 --out a.npz", "No such file"),
        ("sense a.npz --rate 0.3 --out b.npz", "not a PNG"),
        ("sense a.png --matrix y.npy --out a.npz", "neither a square"),
        ("recover cut.npz --out a.png", "damaged"),
        ("recover a.png --out b.png", "not a proxfold measurements file"),
        ("recover a.npz --out a.gif", "must end in"),
        ("recover a.npz --out a.png --method magic", "method must be one of"),
        ("recover a.npz --out a.png --model a.npz", "not a proxfold model"),
        ("recover a.npz --out a.png --model none.npz", "No such file"),
        ("recover a.npz --out a.png --method sara --model a.npz", "takes no model"),
        ("recover a.npz --out a.png --noise 1", "go with --matrix"),
        ("recover deep.npz --out a.jpg", "16 bits"),
        ("recover y.npy --out a.png", "need --matrix"),
        ("recover y.npy --out a.png --matrix m.npy --size 8", "--size must be"),
        ("recover y.npy --out a.png --matrix m.npy --size 9x8 --white 1", "needs (6, 5)"),
        ("recover y.npy --out b.png --matrix a.png --size 8x8 --white 1", "not a .npy"),
        ("recover y.npy --out b.npy --matrix m.npy --patterns haar", "either the masks or"),
        ("recover y.npy --out b.npy --patterns haar", "need the image's size"),
        ("recover y.npy --out b.npy --patterns harr --size 8x8", "patterns must be one of"),
        ("recover y.npy --out b.npy --patterns walsh --size 8x6", "powers of two"),
        ("recover y.npy --out b.npy --patterns walsh --size 2048x2048", "1024 pixels a side"),
        ("recover y.npy --out b.npy --patterns walsh --size 2x2", "there are 4 walsh patterns"),
        ("recover y.npy --out b.npy --patterns walsh --size 4x4 --form pairs", "give 6"),
        ("recover y.npy --out b.png --matrix m.npy --float", "floating point"),
        ("recover y.npy --out m.npy --matrix m.npy --force", "is an input"),
        ("recover y.npy --out b.npy --matrix nan.npy --size 5x1", "finite"),
        ("recover a.npz --out mine.png", "--force"),
        ("recover a.npz --out y.npy", "--force"),
        ("sense a.png --rate 0.3 --out y.npy", "--force"),
        ("sense a.png --rate 0.3 --out b.npz --write-masks m.npy", "--force"),
        ("sense a.png --rate 0.3 --out b.npz --patterns haar --block 8", "give no block"),
        ("recover nan.npy --out a.png --matrix m.npy --size 8x8 --white 1", "finite"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(proxfold, folder, command, message):
    Image.new("L", (4, 4)).save("mine.png")
    Path("cut.npz").write_bytes(Path("a.npz").read_bytes()[:-200])
    sense(np.ones((4, 4), np.uint16), 1, block=4).save("deep.npz")
    for name, values in {
        "m": np.eye(5, 16),
        "y": np.ones((4, 5)),
        "nan": np.full((4, 5), np.nan),
    }.items():
        np.save(name, values)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    result = proxfold(*command.split())
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
