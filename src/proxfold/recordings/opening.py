"""Finds the reader for a file, and names the file in all that goes wrong while it is read."""

import dataclasses
import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from proxfold.base import tables
from proxfold.base.decimals import Decimal
from proxfold.base.errors import InputError
from proxfold.recordings.formats.flir import open_flir, open_flir_jpeg
from proxfold.recordings.formats.hdf5 import open_hdf5
from proxfold.recordings.formats.irb import open_irb
from proxfold.recordings.formats.matlab import open_matlab
from proxfold.recordings.formats.npy import open_npy, open_npz
from proxfold.recordings.formats.ptw import open_ptw
from proxfold.recordings.formats.text import open_text
from proxfold.recordings.formats.tiff import open_tiff
from proxfold.recordings.recording import Index, Recording

TEXT_SUFFIXES = tables.SUFFIXES
JPEG_SUFFIXES = (".jpg", ".jpeg")
# A seek to an offset that damage has made absurd fails with one of these.
_BAD_OFFSET = (errno.EINVAL, errno.EOVERFLOW)
_ONE_ARRAY: dict[str, Callable[[Path], Recording]] = {
    ".npy": open_npy,
    ".irb": open_irb,
    ".ptw": open_ptw,
    **dict.fromkeys((".seq", ".csq", ".fff"), open_flir),
    **dict.fromkeys(JPEG_SUFFIXES, open_flir_jpeg),
    **dict.fromkeys((".tif", ".tiff"), open_tiff),
}
_NAMED_ARRAYS: dict[str, Callable[[Path, str | None], Recording]] = {
    ".npz": open_npz,
    ".mat": open_matlab,
    **dict.fromkeys((".h5", ".hdf5", ".hdf"), open_hdf5),
}
SUFFIXES = sorted({*_ONE_ARRAY, *_NAMED_ARRAYS, *TEXT_SUFFIXES})


def open_recording(
    path: Path, variable: str | None = None, decimal: Decimal | None = None
) -> Recording:
    """Open a file by its suffix, in any letter case.

    Args:
        path: The file.
        variable: The array to take from a format that names its arrays. Without it, the one with
            the most axes is taken, if there is only one such.
        decimal: The decimal mark of text, needed only if all its numbers are like 1,234.
    """
    suffix = path.suffix.lower()
    with _naming(path):
        if not path.stat().st_size:
            raise InputError("is empty")
        if suffix in _NAMED_ARRAYS:
            recording = _NAMED_ARRAYS[suffix](path, variable)
        elif suffix in TEXT_SUFFIXES:
            recording = open_text(path, decimal)
        elif suffix in _ONE_ARRAY:
            recording = _ONE_ARRAY[suffix](path)
        else:
            raise InputError(f"'{suffix}' files are not read; known are {', '.join(SUFFIXES)}")
        if not recording.shape or min(recording.shape) < 1:
            raise InputError(f"holds no image: its shape is {recording.shape}")

    def read(index: Index) -> np.ndarray:
        with _naming(path):
            values = recording.read(index)
            if values.dtype.kind not in "iuf":
                raise InputError(f"holds {values.dtype} values, not real numbers")
            return values

    return dataclasses.replace(recording, read=read)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except MemoryError:
        raise InputError(f"{path}: needs more memory than is free") from None
    except Exception as error:  # The libraries raise errors of every type for a damaged file.
        if isinstance(error, OSError) and error.errno and error.errno not in _BAD_OFFSET:
            raise InputError(f"{path}: {os.strerror(error.errno)}") from None
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise InputError(
            f"{path}: is damaged, cut short or not a {path.suffix} file ({cause})"
        ) from error
