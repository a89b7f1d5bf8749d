"""TIFF images and stacks of grey values."""

import logging
import struct
from pathlib import Path
from typing import Any

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.recording import IMAGE, Recording, mapped, paged, require_bytes

# Damage is reported here as an error; without a handler, tifffile would print it as well.
logging.getLogger("tifffile").addHandler(logging.NullHandler())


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
        numbers = [page.index for page in pages]

        def load(chosen: list[int]) -> np.ndarray:
            return tifffile.imread(path, key=[numbers[number] for number in chosen], maxworkers=1)

        series = tiff.series[0]
        single = len(tiff.series) == 1
        shape = tuple(series.shape) if single else (len(pages), *first.shape)
        offset = series.dataoffset if single else None
        if offset:
            dtype = series.dtype.newbyteorder(tiff.byteorder)
            read = mapped(path, dtype, offset, shape)
        else:
            read = paged(load, shape)
        rate = first.tags.valueof("FrameRate")
        return Recording(
            "TIFF",
            shape,
            read,
            axes=IMAGE if len(shape) == 2 else None,
            unit="counts" if series.dtype.kind in "iu" else None,
            frame_rate_hz=rate[0] / rate[1] if rate and all(rate) else None,
            decoded=not offset,
        )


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
