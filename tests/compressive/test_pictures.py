import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from proxfold.base.errors import InputError
from proxfold.compressive.pictures import read_picture, write_picture
from proxfold.compressive.pixels import luminance


def _pixels(*shape, dtype=np.uint8):
    return np.random.default_rng(0).integers(np.iinfo(dtype).max + 1, size=shape, dtype=dtype)


@pytest.mark.parametrize("suffix", [".png", ".TIF"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [(), (2,), (3,), (4,)])
def test_lossless_files_keep_every_bit(tmp_path, suffix, dtype, channels):
    pixels, path = _pixels(5, 7, *channels, dtype=dtype), tmp_path / f"a{suffix}"
    write_picture(pixels, path)
    np.testing.assert_array_equal(imagecodecs.imread(path), pixels, strict=True)
    if (suffix, dtype, channels) != (".TIF", np.uint16, (2,)):
        np.testing.assert_array_equal(read_picture(path), pixels, strict=True)


@pytest.mark.parametrize(
    "options", [{"byteorder": ">"}, {"compression": "lzw"}, {"tile": (16, 16)}, {"bigtiff": True}]
)
@pytest.mark.parametrize("channels", [(), (3,)])
def test_tiff_layouts_read_alike(tmp_path, options, channels):
    pixels = _pixels(20, 18, *channels, dtype=np.uint16)
    tifffile.imwrite(tmp_path / "a.tif", pixels, **options)
    np.testing.assert_array_equal(read_picture(tmp_path / "a.tif"), pixels, strict=True)


def test_planar_and_inverted_tiffs(tmp_path):
    pixels, path = _pixels(5, 7, 3, dtype=np.uint16), tmp_path / "a.tif"
    tifffile.imwrite(path, np.moveaxis(pixels, 2, 0), photometric="rgb", planarconfig="separate")
    assert (read_picture(path) == pixels).all()
    for grey in (pixels[:, :, 0], _pixels(5, 7)):
        tifffile.imwrite(path, ~grey, photometric="miniswhite")
        assert (read_picture(path) == grey).all()


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [(), (3,)])
def test_a_turned_tiff_is_read_upright(tmp_path, dtype, channels):
    pixels = _pixels(5, 7, *channels, dtype=dtype)
    tifffile.imwrite(tmp_path / "a.tif", np.rot90(pixels), extratags=[(274, "H", 1, 6)])
    np.testing.assert_array_equal(read_picture(tmp_path / "a.tif"), pixels)


def test_a_turned_jpeg_is_read_upright(tmp_path, photograph):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(photograph[:50])).save(tmp_path / "a.jpg", exif=exif, quality=98)
    assert np.abs(read_picture(tmp_path / "a.jpg") - photograph[:50].astype(int)).max() < 8


def test_palettes_give_their_colours(tmp_path):
    indices = _pixels(5, 7)
    for palette in (_pixels(256, 3), _pixels(256, 1).repeat(3, 1)):
        picture = Image.fromarray(indices)
        picture.putpalette(palette.tobytes())
        picture.save(tmp_path / "a.png")
        read = read_picture(tmp_path / "a.png")
        assert (np.atleast_3d(read) == palette[indices]).all()
    assert read.ndim == 2


def test_luminance_equals_pillows():
    pixels = _pixels(30, 30, 3)
    assert (luminance(pixels) == Image.fromarray(pixels).convert("L")).all()


@pytest.mark.parametrize(
    ("suffix", "dtype"),
    [
        (".png", "uint8"),
        (".png", "uint16"),
        (".tif", "uint8"),
        (".tif", "uint16"),
        (".jpg", "uint8"),
    ],
)
@pytest.mark.parametrize("share", [0, 0.02, 0.6])
def test_truncated_files_are_refused(tmp_path, suffix, dtype, share):
    path = tmp_path / f"a{suffix}"
    write_picture(_pixels(40, 40, 3, dtype=dtype), path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match="truncated"):
        read_picture(path)


@pytest.mark.parametrize("side", [8200, 14000])
def test_oversized_images_are_refused_by_their_header(tmp_path, side):
    Image.new("1", (side, side)).save(tmp_path / "a.tif", compression="packbits")
    with pytest.raises(InputError, match="limit"):
        read_picture(tmp_path / "a.tif")


@pytest.mark.parametrize(
    ("pixels", "message"), [(np.ones((5, 7), "f"), "32-bit"), (_pixels(2, 5, 7), "several images")]
)
def test_files_that_would_lose_data_are_refused(tmp_path, pixels, message):
    tifffile.imwrite(tmp_path / "a.tif", pixels, photometric="minisblack")
    with pytest.raises(InputError, match=message):
        read_picture(tmp_path / "a.tif")
