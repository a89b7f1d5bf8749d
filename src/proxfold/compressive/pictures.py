"""Reading and writing image files, as arrays of shape (height, width[, channels])."""

import warnings
from pathlib import Path

import imagecodecs
import numpy as np
import tifffile
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from proxfold.base.errors import InputError
from proxfold.base.files import replacing
from proxfold.compressive.pixels import to_depth

MAX_PIXELS = 8192**2
_JPEG = (".jpg", ".jpeg")
SUFFIXES = (".png", ".tif", ".tiff", *_JPEG)

_FORMATS = ("PNG", "TIFF", "JPEG", "BMP")
_TOO_LARGE = f"more than the limit of {MAX_PIXELS:,} pixels (8192 × 8192)"
_Tag = ExifTags.Base


def check_size(height: int, width: int, source: object) -> None:
    """Refuse an image that is too large."""
    if height * width > MAX_PIXELS:
        raise InputError(f"{source}: {width} × {height} is {_TOO_LARGE}")


def read_picture(path: str | Path) -> np.ndarray:
    """Return a file's pixels as a viewer shows them, with 8 or 16 bits and any transparency."""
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
            return _pixels(file, Path(path))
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


def check_writable(path: Path, shape: tuple[int, ...], dtype: str) -> None:
    """Refuse a file name whose format cannot hold such an image."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
    if path.suffix.lower() in _JPEG and (dtype == "uint16" or shape[2:] in ((2,), (4,))):
        raise InputError(f"{path}: JPEG holds neither 16 bits nor transparency; use .png or .tif")
    if path.suffix.lower() in _JPEG and max(shape) > 65500:
        raise InputError(f"{path}: JPEG holds at most 65500 pixels a side; use .png or .tif")


def write_picture(pixels: np.ndarray, path: str | Path) -> None:
    """Write the format that the name asks for. Floats from 0 to 1 become 16 bits, or 8 in JPEG."""
    path = Path(path)
    check_writable(path, pixels.shape, pixels.dtype.name)
    if pixels.dtype.kind == "f":
        pixels = to_depth(pixels, "uint8" if path.suffix.lower() in _JPEG else "uint16")
    pixels = np.ascontiguousarray(pixels)
    channels = np.atleast_3d(pixels).shape[2]
    pixels = pixels.reshape(pixels.shape[:2]) if channels == 1 else pixels
    with replacing(path) as draft:
        if path.suffix.lower() == ".png":
            draft.write_bytes(imagecodecs.png_encode(pixels))
        elif path.suffix.lower().startswith(".t"):
            photometric = "rgb" if channels > 2 else "minisblack"
            alpha = None if channels % 2 else ["unassalpha"]
            tifffile.imwrite(draft, pixels, photometric=photometric, extrasamples=alpha)
        else:
            Image.fromarray(pixels).save(draft, quality=95, subsampling=0)
