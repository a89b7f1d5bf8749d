"""FLIR: ``.fff`` frames and ``.seq`` or ``.csq`` runs by flirpy, and radiometric JPEG by flyr."""

import importlib
import mmap
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.recording import (
    IMAGE,
    Recording,
    frames_shape,
    paged,
    require_bytes,
    require_small,
)

_HEADER_BYTES, _ENTRY_BYTES = 64, 32
_PIXELS, _CAMERA = 1, 32
_LITTLE_ENDIAN_PIXELS, _JPEG_LS_PIXELS = 2, 4
_PIXELS_AT, _END_OF_JPEG = 32, b"\xff\xd9"
_TIME_AT = 0x384


class _Frame(NamedTuple):
    start: int
    end: int
    size: tuple[int, int]
    time_s: float
    packed: slice | None


def open_flir(path: Path) -> Recording:
    """Open all frames, in °C by the object and atmosphere settings that each one stores."""
    fff = _from_extra("flirpy.io.fff")
    # flirpy's own index of a .seq loads the whole file, and passes over a missing end.
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        frames = [_frame_at(0, data, path, fff)]
        while frames[-1].end < len(data):
            frames.append(_frame_at(frames[-1].end, data, path, fff))
        rate = fff.Fff(data[: frames[0].end]).meta["FrameRate"]
    if len({frame.size for frame in frames}) > 1:
        raise InputError("has frames of different sizes")

    def load(chosen: list[int]) -> np.ndarray:
        images = np.empty((len(chosen), *frames[0].size), np.float32)
        with path.open("rb") as file, np.errstate(all="ignore"):  # Counts off the curve give NaN.
            for image, number in zip(images, chosen, strict=True):
                file.seek(frames[number].start)
                record = fff.Fff(file.read(frames[number].end - frames[number].start))
                if packed := frames[number].packed:
                    import imagecodecs

                    record.image = imagecodecs.jpegls_decode(record.data[packed])
                image[:] = record.get_radiometric_image()
        return images

    shape, axes = frames_shape(len(frames), *frames[0].size)
    return Recording(
        f"FLIR {path.suffix.lower()}",
        shape,
        paged(load, shape),
        axes,
        "°C",
        frame_rate_hz=float(rate) or None,
        times_s=np.array([frame.time_s for frame in frames]),
        decoded=True,
    )


def is_radiometric(path: Path) -> bool:
    """Tell whether a JPEG holds FLIR's counts beside its picture."""
    from PIL import Image

    try:
        with Image.open(path, formats=["JPEG"]) as picture:
            return any(segment.startswith(b"FLIR\0") for _, segment in picture.applist)  # type: ignore[attr-defined]
    except Image.UnidentifiedImageError, Image.DecompressionBombError:
        return False


def open_flir_jpeg(path: Path) -> Recording:
    """Open the temperatures behind the picture, in °C."""
    if not is_radiometric(path):
        raise InputError(
            "holds no temperatures in FLIR's format; export CSV or radiometric TIFF from the "
            "camera's software"
        )
    with np.errstate(all="ignore"):
        values = _from_extra("flyr").unpack(str(path)).celsius
    return Recording("FLIR JPEG", values.shape, values.__getitem__, IMAGE, "°C", decoded=True)


def _from_extra(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(
            "FLIR files need the optional extra `flir`: in the project's folder, run "
            '`pip install ".[flir]"`'
        ) from None


def _frame_at(start: int, data: mmap.mmap, path: Path, fff: Any) -> _Frame:
    require_bytes(path, start + _HEADER_BYTES)
    if data[start : start + 4] != b"FFF\0":
        raise InputError(f"has no FLIR frame at byte {start:,}")
    header = fff.FffHeader.from_buffer(data, start)
    big_endian = fff.FffHeader.detect_bigendian(data, start)
    first = start + header.record_dir_offset
    end = first + header.record_count * _ENTRY_BYTES
    require_bytes(path, end)
    entries = [
        fff.FffRecord.from_buffer(data, at, big_endian) for at in range(first, end, _ENTRY_BYTES)
    ]
    end = max([end, *(start + entry.record_offset + entry.record_length for entry in entries)])
    # A packed image is padded to a multiple of 8 bytes, which the last one can lack.
    if 0 < end - len(data) < 8 and data[-2:] == _END_OF_JPEG:
        end = len(data)
    require_bytes(path, end)
    records = {entry.record_type: entry for entry in entries}
    if not {_PIXELS, _CAMERA} <= records.keys():
        raise InputError(f"has a frame without pixels or calibration at byte {start:,}")
    pixels = records[_PIXELS]
    if pixels.record_subtype not in (_LITTLE_ENDIAN_PIXELS, _JPEG_LS_PIXELS):
        raise InputError("FLIR frames that are big-endian or in PNG are not read; export TIFF")
    width, height = struct.unpack_from("<2xHH", data, start + pixels.record_offset)
    packed = None
    if pixels.record_subtype == _JPEG_LS_PIXELS:
        packed = slice(
            pixels.record_offset + _PIXELS_AT, pixels.record_offset + pixels.record_length
        )
        require_small(8 * width * height)
    elif _PIXELS_AT + 2 * width * height != pixels.record_length:
        raise InputError(f"claims {width} × {height} pixels in a frame of another size")
    camera = start + records[_CAMERA].record_offset
    order = "<" if data[camera] == 2 else ">"
    seconds, fraction = struct.unpack_from(f"{order}II", data, camera + _TIME_AT)
    return _Frame(start, end, (height, width), seconds + (fraction & 0xFFFF) / 1000, packed)
