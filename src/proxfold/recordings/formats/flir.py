"""FLIR ``.fff`` frames and ``.seq`` runs of them, converted to temperatures by flirpy."""

import mmap
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.recording import Recording, frames_shape, paged, require_bytes

_HEADER_BYTES, _ENTRY_BYTES = 64, 32
_PIXELS, _CAMERA = 1, 32
_LITTLE_ENDIAN_PIXELS = 2
_TIME_AT = 0x384


class _Frame(NamedTuple):
    start: int
    end: int
    size: tuple[int, int]
    time_s: float


def open_flir(path: Path) -> Recording:
    """Open all frames, in °C by the object and atmosphere settings that each one stores."""
    try:
        from flirpy.io import fff
    except ImportError:
        raise InputError(
            "FLIR files need the optional extra `flir`: in the project's folder, run "
            '`pip install ".[flir]"`'
        ) from None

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
                record = file.read(frames[number].end - frames[number].start)
                image[:] = fff.Fff(record).get_radiometric_image()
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
    require_bytes(path, end)
    records = {entry.record_type: entry for entry in entries}
    if not {_PIXELS, _CAMERA} <= records.keys():
        raise InputError(f"has a frame without pixels or calibration at byte {start:,}")
    if records[_PIXELS].record_subtype != _LITTLE_ENDIAN_PIXELS:
        raise InputError("FLIR frames that are compressed or big-endian are not read; export TIFF")
    width, height = struct.unpack_from("<2xHH", data, start + records[_PIXELS].record_offset)
    if 32 + 2 * width * height != records[_PIXELS].record_length:
        raise InputError(f"claims {width} × {height} pixels in a frame of another size")
    camera = start + records[_CAMERA].record_offset
    order = "<" if data[camera] == 2 else ">"
    seconds, fraction = struct.unpack_from(f"{order}II", data, camera + _TIME_AT)
    return _Frame(start, end, (height, width), seconds + (fraction & 0xFFFF) / 1000)
