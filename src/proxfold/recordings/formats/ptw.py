"""Cedip ``.ptw``: frames of detector counts, each behind a header with its time of day."""

import struct
from pathlib import Path

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.recording import Index, Recording, frames_shape, mapped, require_bytes

# Signature, version, bytes in the main and frame headers, frames, width, height, period in s.
_HEADER = struct.Struct("<3s2x4s2xII8xI346xHH22xf")
_CLOCK_BYTES = [81, 80, 83, 82, 160]
_CLOCK_SECONDS = [3600, 60, 1, 0.01, 0.001]


def open_ptw(path: Path) -> Recording:
    """Open all frames, as counts."""
    require_bytes(path, _HEADER.size)
    with path.open("rb") as file:
        signature, version, start, lead, frames, width, height, period_s = _HEADER.unpack(
            file.read(_HEADER.size)
        )
    if signature != b"CED":
        raise InputError("is not a Cedip .ptw file")
    if version != b"5.60":
        version = version.decode("ascii", "replace")
        raise InputError(f".ptw version {version!r} is not read, only 5.60; export TIFF or MATLAB")
    size = start + frames * (lead + 2 * width * height)
    require_bytes(path, size)
    if size != path.stat().st_size or lead <= max(_CLOCK_BYTES) or not frames * width * height:
        raise InputError(
            f"has a header ({frames} frames of {width} × {height}) that does not describe its "
            f"{path.stat().st_size:,} bytes"
        )
    frame = np.dtype([("header", "u1", lead), ("counts", "<u2", (height, width))])
    records = mapped(path, frame, start, (frames,))
    shape, axes = frames_shape(frames, height, width)

    def read(index: Index) -> np.ndarray:
        return records((slice(None),))["counts"].reshape(shape)[index]

    clock = records((slice(None),))["header"][:, _CLOCK_BYTES] @ np.array(_CLOCK_SECONDS)
    return Recording(
        "Cedip .ptw",
        shape,
        read,
        axes,
        "counts",
        frame_rate_hz=1 / period_s if 0 < period_s < np.inf else None,
        times_s=np.unwrap(clock, period=86400),
    )
