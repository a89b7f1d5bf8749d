"""Reading and writing image files, as arrays of shape (height, width[, channels])."""

import io
import struct
import warnings
import zlib
from pathlib import Path
from typing import NamedTuple

import imagecodecs
import numpy as np
import tifffile
from PIL import ExifTags, Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from proxfold.base.authorship import SOFTWARE
from proxfold.base.errors import InputError
from proxfold.base.files import replacing
from proxfold.compressive.pixels import to_depth, warn_of_clipping

MAX_PIXELS = 8192**2
_JPEG = (".jpg", ".jpeg")
_TIFF = (".tif", ".tiff")
SUFFIXES = (".png", *_TIFF, *_JPEG)

_FORMATS = ("PNG", "TIFF", "JPEG", "BMP")
_TOO_LARGE = f"more than the limit of {MAX_PIXELS:,} pixels (8192 × 8192)"
_Tag = ExifTags.Base
_INCH_M = 0.0254


class Appearance(NamedTuple):
    """What a file says about showing its pixels.

    Attributes:
        profile: Its ICC colour profile.
        dpi: Its resolution across and down, in pixels per inch.
    """

    profile: bytes | None = None
    dpi: tuple[float, float] | None = None


def check_size(height: int, width: int, source: object) -> None:
    """Refuse an image that is too large."""
    if height * width > MAX_PIXELS:
        raise InputError(f"{source}: {width} × {height} is {_TOO_LARGE}")


def read_picture(path: str | Path) -> np.ndarray:
    """Return a file's pixels as a viewer shows them, with 8 or 16 bits and any transparency."""
    return read_with_appearance(path)[0]


def read_with_appearance(path: str | Path) -> tuple[np.ndarray, Appearance]:
    """Return a file's pixels, its colour profile and its resolution."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            # Given a name, Pillow maps the file into memory and then scrambles a turned grey TIFF.
            Path(path).open("rb") as stream,
            Image.open(stream, formats=_FORMATS) as file,
        ):
            check_size(file.height, file.width, path)
            if file.format != "MPO" and getattr(file, "n_frames", 1) > 1:
                raise InputError(f"{path}: holds several images; save each in a file of its own")
            turned = file.format != "PNG" and file.getexif().get(_Tag.Orientation, 1) in range(5, 9)
            pixels = _pixels(file, Path(path))
            return pixels, _appearance(file, np.atleast_3d(pixels).shape[2], turned)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"{path}: has {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise InputError(
            f"{path}: not a PNG, TIFF or JPEG image of 8 or 16 bits, or a truncated one"
        ) from None
    except (OSError, RuntimeError, SyntaxError, TypeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or f"truncated or damaged image ({error})"
        raise InputError(f"{path}: {cause}") from None


def _appearance(file: Image.Image, channels: int, turned: bool) -> Appearance:
    profile, dpi = file.info.get("icc_profile"), [float(v) for v in file.info.get("dpi", ())]
    # A profile for CMYK or for a palette does not describe the converted pixels.
    fits = profile and profile[16:20] == (b"RGB " if channels > 2 else b"GRAY")
    known = len(dpi) == 2 and all(1 < value < 1e7 for value in dpi)
    return Appearance(profile if fits else None, (dpi[turned], dpi[1 - turned]) if known else None)


def _pixels(file: Image.Image, path: Path) -> np.ndarray:
    tags = getattr(file, "tag_v2", {})
    if file.mode in ("I", "F"):
        raise InputError(f"{path}: has signed or 32-bit pixels; save it with 8 or 16 bits")
    if file.mode.startswith("I;16"):
        grey = np.asarray(ImageOps.exif_transpose(file)).astype(np.uint16)
        return ~grey if tags.get(_Tag.PhotometricInterpretation) == 0 else grey
    # Pillow would cut these down to 8 bits.
    if file.format == "PNG" and ";16" in str(getattr(file, "tile")[0].args):  # noqa: B009
        return _upright(imagecodecs.png_decode(path.read_bytes()), file)
    if tags.get(_Tag.BitsPerSample, (8,))[0] == 16:
        if file.mode == "CMYK":
            raise InputError(f"{path}: is 16-bit CMYK; save it as RGB")
        planar = tags.get(_Tag.PlanarConfiguration) == 2
        return _upright(np.moveaxis(tifffile.imread(path, key=0), 0 if planar else 2, 2), file)
    palette = np.reshape(file.getpalette() or [], (-1, 3))
    is_grey = file.mode in ("1", "L", "LA") or (file.mode == "P" and not np.ptp(palette, 1).any())
    mode = ("L" if is_grey else "RGB") + "A" * file.has_transparency_data
    return np.asarray(ImageOps.exif_transpose(file).convert(mode))


def _upright(pixels: np.ndarray, file: Image.Image) -> np.ndarray:
    """Turn pixels that Pillow did not decode as the file's orientation tag says."""
    planes = [Image.fromarray(plane) for plane in np.moveaxis(pixels, 2, 0)]
    for plane in planes:
        plane.getexif()[_Tag.Orientation] = file.getexif().get(_Tag.Orientation, 1)
    return np.dstack([np.asarray(ImageOps.exif_transpose(plane)) for plane in planes])


def holds_floats(path: Path) -> bool:
    """Tell whether a name is that of a format for floating point."""
    return path.suffix.lower() in (".npy", *_TIFF)


def check_writable(path: Path, shape: tuple[int, ...], dtype: str) -> None:
    """Refuse a file name whose format cannot hold such an image."""
    if path.suffix.lower() not in (*SUFFIXES, ".npy"):
        raise InputError(f"{path}: the name must end in one of .npy, {', '.join(SUFFIXES)}")
    if shape[2:] > (4,) and not holds_floats(path):
        raise InputError(f"{path}: cannot hold {shape[2]} channels; use .npy or .tif")
    if path.suffix.lower() in _JPEG and (dtype == "uint16" or shape[2:] in ((2,), (4,))):
        raise InputError(f"{path}: JPEG holds neither 16 bits nor transparency; use .png or .tif")
    if path.suffix.lower() in _JPEG and max(shape) > 65500:
        raise InputError(f"{path}: JPEG holds at most 65500 pixels a side; use .png or .tif")


def write_picture(
    pixels: np.ndarray, path: str | Path, appearance: Appearance | None = None
) -> None:
    """Write the format that the name asks for. Floats from 0 to 1 become 16 bits, or 8 in JPEG."""
    path = Path(path)
    check_writable(path, pixels.shape, pixels.dtype.name)
    if pixels.dtype.kind == "f" and path.suffix.lower() != ".npy":
        warn_of_clipping(pixels)
        pixels = to_depth(pixels, "uint8" if path.suffix.lower() in _JPEG else "uint16")
    write_values(pixels, path, appearance)


def write_values(values: np.ndarray, path: Path, appearance: Appearance | None = None) -> None:
    """Write the values as they are, with the mark that lets a later result replace the file."""
    values, suffix = np.ascontiguousarray(values), path.suffix.lower()
    (profile, dpi), channels = appearance or Appearance(), np.atleast_3d(values).shape[2]
    pixels = values.reshape(values.shape[:2]) if channels == 1 else values
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".npy":
            np.save(file, values)
            file.write(SOFTWARE.encode())
        elif suffix == ".png":
            file.write(_png(pixels, profile, dpi))
        elif suffix in _TIFF:
            stack = channels > 4 or (pixels.dtype.kind == "f" and channels in (2, 4))
            tifffile.imwrite(
                file,
                np.moveaxis(pixels, 2, 0) if stack else pixels,
                photometric="rgb" if channels > 2 and not stack else "minisblack",
                extrasamples=None if channels % 2 or stack else ["unassalpha"],
                software=SOFTWARE,
                iccprofile=profile,
                resolution=dpi,
            )
        else:
            details = {"comment": SOFTWARE, "icc_profile": profile, "dpi": dpi or (0, 0)}
            Image.fromarray(pixels).save(file, "JPEG", quality=95, subsampling=0, **details)


def _png(pixels: np.ndarray, profile: bytes | None, dpi: tuple[float, float] | None) -> bytes:
    """Encode by imagecodecs, since Pillow has no 16-bit colour, and add the other chunks."""
    encoded, chunks = bytes(imagecodecs.png_encode(pixels)), io.BytesIO()
    PngImagePlugin.putchunk(chunks, b"tEXt", b"Software\0" + SOFTWARE.encode())
    if profile:
        PngImagePlugin.putchunk(chunks, b"iCCP", b"ICC profile\0\0" + zlib.compress(profile))
    if dpi:
        per_metre = (round(value / _INCH_M) for value in dpi)
        PngImagePlugin.putchunk(chunks, b"pHYs", struct.pack(">IIB", *per_metre, 1))
    end_of_header = 33
    return encoded[:end_of_header] + chunks.getvalue() + encoded[end_of_header:]
