"""TIFF images and stacks of grey values."""

import json
import logging
import math
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.recording import IMAGE, Recording, mapped, paged, require_bytes

# Damage is reported here as an error; without a handler, tifffile would print it as well.
logging.getLogger("tifffile").addHandler(logging.NullHandler())

_SECONDS = {
    **dict.fromkeys(("s", "sec", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec"), 1e-3),
    **dict.fromkeys(("us", "usec", r"\u00B5s"), 1e-6),
    "min": 60.0,
}


def open_tiff(path: Path) -> Recording:
    """Open all pages but thumbnails as one array."""
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        pages = [page for page in tiff.pages if not page.aspage().is_reduced]
        _require_whole(path, tiff, pages)
        first = pages[0].aspage()
        if first.samplesperpixel != 1 or first.photometric == tifffile.PHOTOMETRIC.PALETTE:
            raise InputError("is a colour picture, not temperatures; export radiometric TIFF")
        if len({(page.shape, page.dtype) for page in pages}) > 1:
            raise InputError("has pages of different sizes or types")
        if first.compression not in tifffile.TIFF.DECOMPRESSORS:
            raise InputError(
                f"has TIFF compression {first.compression!r}, which is not read; save it with "
                "none, LZW or deflate"
            )
        numbers = [page.index for page in pages]

        def load(chosen: list[int]) -> np.ndarray:
            return tifffile.imread(path, key=[numbers[number] for number in chosen], maxworkers=1)

        series, counts = tiff.series[0], [_frames_behind(page.aspage()) for page in pages]
        single = len(tiff.series) == 1 and series.size >= sum(counts) * first.size
        shape = tuple(series.shape) if single else (sum(counts), *first.shape)
        dtype = series.dtype.newbyteorder(tiff.byteorder)
        offset = series.dataoffset if single else None
        if offset:
            read = mapped(path, dtype, offset, shape)
        elif max(counts) > 1:
            read = paged(_runs_of_frames(path, dtype, pages, counts), shape)
        else:
            read = paged(load, shape)
        return Recording(
            "TIFF",
            shape,
            read,
            axes=IMAGE if len(shape) == 2 else None,
            unit="counts" if series.dtype.kind in "iu" else None,
            frame_rate_hz=_rate_hz(first, tiff.imagej_metadata or {}),
            decoded=not offset,
        )


def _frames_behind(page: Any) -> int:
    """Count a page's frames: tifffile can store a whole series behind a single one."""
    if not page.is_shaped or '"truncated": true' not in page.shaped_description:
        return 1
    return math.prod(json.loads(page.shaped_description)["shape"]) // page.size


def _runs_of_frames(
    path: Path, dtype: np.dtype, pages: list[Any], counts: list[int]
) -> Callable[[list[int]], np.ndarray]:
    if not all(page.is_final for page in pages):
        raise InputError("has series that are stored in different ways; save them as one")
    runs = [
        mapped(path, dtype, page.dataoffsets[0], (count, *page.shape))
        for page, count in zip(pages, counts, strict=True)
    ]
    frames = [(run, at) for run, count in zip(runs, counts, strict=True) for at in range(count)]
    return lambda chosen: np.stack([frames[n][0]((frames[n][1],)).copy() for n in chosen])


def _rate_hz(page: Any, imagej: dict[str, Any]) -> float | None:
    """Return the camera's rate, or ImageJ's; its ``fps`` is only the speed of playback."""
    if (rate := page.tags.valueof("FrameRate")) and all(rate):
        return rate[0] / rate[1]
    interval_s = imagej.get("finterval", 0) * _SECONDS.get(imagej.get("tunit", "s"), 0)
    return 1 / interval_s if interval_s > 0 else None


def _require_whole(path: Path, tiff: Any, pages: list[Any]) -> None:
    """Refuse a stack with its end missing, of which tifffile would return the first pages."""
    tiff.filehandle.seek(tiff.pages.next_page_offset)
    (following,) = struct.unpack(tiff.tiff.offsetformat, tiff.filehandle.read(tiff.tiff.offsetsize))
    stated = (tiff.imagej_metadata or {}).get("images", 0)
    if following or not pages:
        raise InputError(f"is cut short: it ends after page {len(pages)}")
    require_bytes(path, pages[0].dataoffsets[0] + stated * pages[0].nbytes * pages[0].is_contiguous)
    for page in pages:
        require_bytes(path, int(np.add(page.dataoffsets, page.databytecounts).max()))
