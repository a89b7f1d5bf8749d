"""InfraTec ``.irb``: single uncompressed VarioCAM frames, the variant that samples confirm."""

import struct
from pathlib import Path

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.recording import IMAGE, Recording, mapped, require_bytes

_FILE = struct.Struct("<5s8s8xiII")  # Signature, type, version, place and length of the index.
_ENTRY = struct.Struct("<i8xII12x")  # Kind, offset and length of a block.
_PICTURE = struct.Struct("<4H52x256f")  # Bytes per pixel, compression, width, height, table in K.
_PICTURE_KIND, _PIXELS_AT = 1, 1728
_ADVICE = "export the frames from IRBIS as text, MATLAB or TIFF"


def open_irb(path: Path) -> Recording:
    """Open the file's one image, in kelvin."""
    with path.open("rb") as file:
        require_bytes(path, _FILE.size)
        signature, kind, version, index_at, entries = _FILE.unpack(file.read(_FILE.size))
        kind = kind.rstrip(b"\0").decode("ascii", "replace")
        if signature != b"\xffIRB\0":
            raise InputError("is not an InfraTec .irb file")
        if kind not in ("VARIOCAM", "IRBACS") or version != 100:
            raise InputError(f".irb of type {kind!r}, version {version} is not read; {_ADVICE}")
        require_bytes(path, index_at + entries * _ENTRY.size)
        file.seek(index_at)
        blocks = [
            block for block in _ENTRY.iter_unpack(file.read(entries * _ENTRY.size)) if block[0]
        ]
        end = max((offset + length for _, offset, length in blocks), default=0)
        require_bytes(path, end)
        pictures = [block[1:] for block in blocks if block[0] == _PICTURE_KIND]
        if not pictures:
            raise InputError("has no image in its index")
        offset, length = pictures[0]
        if len(pictures) > 1 or path.stat().st_size - end > _PIXELS_AT:
            raise InputError(f".irb sequences are not read; {_ADVICE}")
        require_bytes(path, offset + _PIXELS_AT)
        file.seek(offset)
        depth, compression, width, height, *table = _PICTURE.unpack(file.read(_PICTURE.size))
    if compression or depth != 2:
        variant = "compressed .irb" if compression else f".irb with {depth} bytes a pixel"
        raise InputError(f"{variant} is not read; {_ADVICE}")
    if _PIXELS_AT + 2 * width * height != length:
        raise InputError(f"claims {width} × {height} pixels in an image of {length:,} bytes")
    words = mapped(path, "<u2", offset + _PIXELS_AT, (height, width))
    # A word's high byte picks an entry, and its low byte goes that far towards the next.
    knots = [*table, 2 * table[-1] - table[-2]]
    kelvin = np.interp(np.arange(2**16) / 256, np.arange(257), knots)
    return Recording(
        "InfraTec .irb", (height, width), lambda index: kelvin[words(index)], IMAGE, "K"
    )
