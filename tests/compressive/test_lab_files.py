"""``recover`` and ``sense`` on files as laboratories have them."""

import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms
from scipy import io

from proxfold.base.errors import InputError
from proxfold.compressive.measurements import FORMAT, Measurements, sense
from proxfold.compressive.methods import SHIPPED
from proxfold.compressive.pictures import read_picture, write_picture
from proxfold.compressive.recovery import recover
from proxfold.learning.model_file import ModelFile
from tests.compressive.scenes import fourier_masks, measure, walsh_masks

MASKS = walsh_masks(8, 16)
EXACT = ("--noise", 0, "--out", "x.npy")


@pytest.fixture
def image(tmp_path, monkeypatch, photograph):
    """12-bit pixels, whose complete scan lies in the current folder."""
    monkeypatch.chdir(tmp_path)
    pixels = 16.0 * photograph[30:46:2, 20:52:2]
    np.save("y.npy", measure(MASKS, pixels))
    np.save("masks.npy", MASKS)
    return pixels


def test_nothing_is_needed_but_y_and_the_masks_and_not_tensorflow(image):
    program = "import atexit, sys; atexit.register(lambda: print('keras' in sys.modules)); "
    program += "from proxfold.cli.main import main; main()"
    command = [
        sys.executable,
        "-c",
        program,
        *["recover", "y.npy", "--matrix", "masks.npy", "--out", "x.npy"],
    ]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert all(part in said for part in ("16 × 8 pixels by", "(estimated)", "residual", "False"))
    assert np.load("x.npy").dtype == np.float32
    assert np.abs(np.load("x.npy") - image).mean() < 0.02 * image.max()


def _matlab_73(path, **arrays):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, values in arrays.items():
            file[name] = values.T
            file[name].attrs["MATLAB_class"] = np.bytes_("double")


@pytest.mark.parametrize(
    "files",
    [
        "y.mat --matrix masks.mat",
        "both.mat:y --matrix both.mat:P",
        "new.mat:y --matrix new.mat:P",
        "y.csv --matrix masks.csv --size 16x8",
        "german.CSV --matrix masks.npy",
        "row.txt --patterns walsh --size 16x8",
        "binary.npy --patterns walsh --size 16x8",
        "pairs.npy --patterns walsh --size 16x8",
        "shuffled.npy --patterns walsh --size 16x8 --indices indices.csv",
        "complex.npy --matrix fourier.npy",
    ],
)
def test_every_way_to_give_a_scan_gives_its_image(proxfold, image, files):
    y, last, order = np.load("y.npy"), np.moveaxis(MASKS, 0, 2), np.arange(128) * 37 % 128
    io.savemat("y.mat", {"y": y, "exposure": 2.0, "note": "text"})
    io.savemat("masks.mat", {"P": last})
    io.savemat("both.mat", {"y": y[:, None], "P": last})
    _matlab_73("new.mat", y=y[:, None], P=last)
    np.savetxt("y.csv", y, header="signal", comments="")
    np.savetxt("row.txt", y[None])
    np.savetxt("masks.csv", MASKS.reshape(128, -1), "%d", ",")
    lines = (f"{n};{value:.2f}".replace(".", ",") for n, value in enumerate(y))
    Path("german.CSV").write_text("\n".join(["Maske;Signal", *lines]), "utf-8-sig")
    np.save("binary.npy", measure(MASKS > 0, image))
    np.save("pairs.npy", measure(np.stack([MASKS > 0, MASKS < 0], 1), image).ravel())
    np.save("shuffled.npy", y[order])
    np.savetxt("indices.csv", order, "%d")
    np.save("fourier.npy", fourier_masks(8, 16))
    np.save("complex.npy", np.fft.fft2(image).ravel())
    assert proxfold("recover", *files.split(), "--offset", 0, *EXACT).returncode == 0
    np.testing.assert_allclose(np.load("x.npy"), image, atol=0.01)


@pytest.mark.parametrize("rows", ["0;n/a\n1;5\n2;6\n3;7\n4;8", "0;4\n1;5\n;\n3;7\n4;8"])
def test_a_missing_reading_does_not_shift_the_others(proxfold, image, rows):
    Path("y.csv").write_text(f"mask;signal\n{rows}\n")
    result = proxfold("recover", "y.csv", "--patterns", "walsh", "--size", "16x8", *EXACT)
    assert result.returncode == 1
    assert "value" in result.stderr


def test_a_workspace_with_several_arrays_asks_which(proxfold, image):
    io.savemat("both.mat", {"y": np.load("y.npy"), "P": MASKS})
    assert "both.mat:y" in proxfold("recover", "both.mat", "--matrix", "masks.npy", *EXACT).stderr


def test_floats_are_kept_and_clipping_is_told(proxfold, image):
    given = ("recover", "y.npy", "--matrix", "masks.npy", "--noise", 0, "--out")
    assert not proxfold(*given, "x.tif").stderr
    np.testing.assert_allclose(tifffile.imread("x.tif"), image, atol=0.01)
    assert f"white {image.max():.0f}" in proxfold(*given, "x.png").stdout
    np.testing.assert_allclose(read_picture("x.png") / 65535, image / image.max(), atol=1e-4)
    share = 100 * np.mean(image > 1.02 * 255)
    assert f"{share:.3g}% of the pixels" in proxfold(*given, "x.png", "--white", 255).stderr
    assert not proxfold(*given, "x.tif", "--white", 255, "--float").stderr
    np.testing.assert_allclose(tifffile.imread("x.tif"), image, atol=0.01)


def test_masks_that_miss_the_mean_say_so(proxfold, image):
    np.save("y.npy", measure(MASKS[1:], image))
    np.save("masks.npy", MASKS[1:])
    assert "the mean" in proxfold("recover", "y.npy", "--matrix", "masks.npy", *EXACT).stderr


def test_a_spectrum_becomes_a_stack(proxfold, image):
    np.save("y.npy", np.outer(np.load("y.npy"), np.arange(1, 8)))
    given = ("recover", "y.npy", "--matrix", "masks.npy", "--noise", 0, "--out")
    assert "7 channels" in proxfold(*given, "x.png").stderr
    proxfold(*given, "x.tif")
    np.testing.assert_allclose(tifffile.imread("x.tif")[6], 7 * image, atol=0.1)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".jpg"])
@pytest.mark.parametrize("source", ["a.png", "a.tif", "a.jpg"])
def test_profile_and_resolution_survive_and_a_repeat_works(proxfold, image, source, suffix):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.new("RGB", (9, 7), "teal").save(source, icc_profile=profile, dpi=(300, 150))
    for _ in range(2):
        assert not proxfold("sense", source, "--rate", 1, "--block", 4, "--out", "a.npz").stderr
        assert not proxfold("recover", "a.npz", "--out", f"b{suffix}").stderr
    with Image.open(f"b{suffix}") as result:
        assert result.info["icc_profile"] == profile
        assert tuple(map(float, result.info["dpi"])) == pytest.approx((300, 150), abs=0.02)
    assert proxfold("recover", "a.npz", "--out", source).returncode == 1
    assert proxfold("recover", "a.npz", "--out", source, "--force").returncode == 0


@pytest.mark.parametrize("patterns", ["walsh-cake-cutting", "fourier"])
def test_sense_writes_patterns_by_name_and_masks_to_show(proxfold, image, patterns):
    write_picture(pixels := np.uint8(image / 16), "a.png")
    options = ("--patterns", patterns, "--rate", 1, "--write-masks", "shown.npy")
    for _ in range(2):
        assert proxfold("sense", "a.png", *options, "--out", "a.npz").returncode == 0
    assert (recover("a.npz") == pixels).all()
    np.save("y.npy", measure(np.load("shown.npy"), image))
    proxfold("recover", "y.npy", "--matrix", "shown.npy", "--out", "x.npy")
    np.testing.assert_allclose(np.load("x.npy"), image, atol=0.05)


def test_hardware_measurements_survive_their_file(image):
    measured = Measurements.from_hardware(np.load("y.npy")[:40], MASKS[:40], white=4095)
    measured.save("a.npz")
    assert (recover("a.npz", "linear_mmse") == recover(measured, "linear_mmse")).all()


def test_declared_sizes_are_checked_before_anything_is_unpacked(image, monkeypatch):
    sense(image / 4096, 0.5, block=4).save("a.npz")
    header, arrays = FORMAT.load(Path("a.npz"))
    unpack, unpacked = np.lib.npyio.NpzFile.__getitem__, []
    monkeypatch.setattr(
        np.lib.npyio.NpzFile, "__getitem__", lambda f, key: unpacked.append(key) or unpack(f, key)
    )
    for more in ({"values": np.ones((1, 8, 99))}, {"matrix": np.ones((8, 99))}, {"other": image}):
        FORMAT.save(Path("a.npz"), header, arrays | more)
        with pytest.raises(InputError, match="do not fit"):
            Measurements.load("a.npz")
    assert set(unpacked) == {"header"}


def test_a_model_that_declares_huge_layers_is_refused(image):
    model = ModelFile.load(SHIPPED["ampnet"])
    ModelFile("ampnet", model.settings | {"widths": [10**9] * 3}, model.weights).save(Path("m.npz"))
    with pytest.raises(InputError, match="damaged model"):
        recover(sense(image / 4096, 0.5, block=4), model="m.npz")
