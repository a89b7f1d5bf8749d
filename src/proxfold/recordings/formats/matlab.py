"""MATLAB's ``.mat``: levels 4 and 5 (to v7) through SciPy, and v7.3 as HDF5."""

import functools
import math
import struct
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from proxfold.recordings.formats.hdf5 import open_hdf5
from proxfold.recordings.formats.variables import Variable, choose
from proxfold.recordings.recording import Recording, require_bytes, require_small, whole

_HEADER_BYTES = 128
_CLASSES = {
    "double": 8,
    "single": 4,
    **{f"{sign}int{bits}": bits // 8 for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


def open_matlab(path: Path, variable: str | None) -> Recording:
    """Open one variable, or one field of a structure."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if header.startswith(b"MATLAB 7.3"):
        return open_hdf5(path, variable, matlab=True)

    import scipy.io

    def load(name: str, **options: Any) -> Any:
        return scipy.io.loadmat(path, variable_names=[name], **options)[name]

    level = 5 if header.startswith(b"MATLAB") else 4
    if level == 5:
        _require_elements(path, "<" if header.endswith(b"IM") else ">")

    def variable_of(shape: tuple[int, ...], size: int, get: Callable[[], np.ndarray]) -> Variable:
        def opened() -> Recording:
            if level == 4:  # Never compressed, though doubles may be stored in fewer bytes.
                require_bytes(path, math.prod(shape))
            return Recording(f"MATLAB level {level}", shape, whole(get, size), decoded=True)

        return Variable(shape, opened)

    variables = {}
    for name, shape, kind in scipy.io.whosmat(path):
        if kind in _CLASSES:
            size = math.prod(shape) * _CLASSES[kind]
            variables[name] = variable_of(shape, size, functools.partial(load, name))
        elif kind == "struct":
            require_small(path.stat().st_size)
            for field, array in _fields(name, load(name, simplify_cells=True)):
                variables[field] = variable_of(array.shape, array.nbytes, array.view)
    return choose(variables, variable)


def _require_elements(path: Path, byte_order: str) -> None:
    """Walk the tags of the variables; SciPy notices a missing end only when it gets there."""
    position = _HEADER_BYTES
    with path.open("rb") as file:
        while position < path.stat().st_size:
            file.seek(position)
            position += 8 + struct.unpack(f"{byte_order}4xI", file.read(8))[0]
            require_bytes(path, position)


def _fields(name: str, value: Any) -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _fields(f"{name}/{key}", item)
    elif isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        yield name, value
