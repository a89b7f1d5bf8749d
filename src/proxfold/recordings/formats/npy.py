"""NumPy's ``.npy`` and ``.npz``, without pickles."""

import functools
import math
import zipfile
from pathlib import Path

import numpy as np

from proxfold.base.arrays import npy_header
from proxfold.base.errors import InputError
from proxfold.recordings.formats.variables import Variable, choose
from proxfold.recordings.recording import Recording, mapped, reversed_axes, whole


def open_npy(path: Path) -> Recording:
    """Open one array."""
    with path.open("rb") as file:
        shape, fortran_order, dtype = npy_header(file)
        offset = file.tell()
    if dtype.kind not in "iuf":
        raise InputError(f"holds {dtype} values, not real numbers")
    if fortran_order:
        return Recording("NumPy", shape, reversed_axes(mapped(path, dtype, offset, shape[::-1])))
    return Recording("NumPy", shape, mapped(path, dtype, offset, shape))


def open_npz(path: Path, variable: str | None) -> Recording:
    """Open one array of an archive."""

    def load(name: str) -> np.ndarray:
        with np.load(path, allow_pickle=False) as archive:
            return archive[name]

    def open_member(name: str, shape: tuple[int, ...], size: int, held: int) -> Recording:
        if size > held:
            raise InputError(f"is cut short: {name} needs {size:,} bytes, and has {held:,}")
        return Recording("NumPy archive", shape, whole(lambda: load(name), size), decoded=True)

    variables = {}
    with zipfile.ZipFile(path) as members:
        for member in members.infolist():
            with members.open(member) as file:
                shape, _, dtype = npy_header(file)
            if dtype.kind in "iuf":
                name, size = member.filename.removesuffix(".npy"), math.prod(shape) * dtype.itemsize
                opener = functools.partial(open_member, name, shape, size, member.file_size)
                variables[name] = Variable(shape, opener)
    return choose(variables, variable)
