"""MATLAB's ``.mat``: levels 4 and 5 (to v7) through SciPy, and v7.3 as HDF5."""

import functools
import io
import math
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from proxfold.recordings.formats.hdf5 import open_hdf5
from proxfold.recordings.formats.variables import Variable, choose, stacked
from proxfold.recordings.recording import Recording, require_bytes, require_small, whole

_HEADER_BYTES, _START_BYTES = 128, 4096
_COMPRESSED, _OBJECT = 15, 17
_CLASSES = {
    "double": 8,
    "single": 4,
    **{f"{sign}int{bits}": bits // 8 for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


def open_matlab(path: Path, variable: str | None) -> Recording:
    """Open one variable, one field of a structure, or a cell array of frames."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if header.startswith(b"MATLAB 7.3"):
        return open_hdf5(path, variable, matlab=True)

    import scipy.io

    def load(name: str, **options: Any) -> Any:
        return scipy.io.loadmat(path, variable_names=[name], **options)[name]

    level = 5 if header.startswith(b"MATLAB") else 4

    def variable_of(shape: tuple[int, ...], size: int, get: Callable[[], np.ndarray]) -> Variable:
        def opened() -> Recording:
            if level == 4:  # Never compressed, though doubles may be stored in fewer bytes.
                require_bytes(path, math.prod(shape))
            return Recording(f"MATLAB level {level}", shape, whole(get, size), decoded=True)

        return Variable(shape, opened)

    def held(array: np.ndarray) -> Variable:
        return variable_of(array.shape, array.nbytes, array.view)

    variables = {}
    listed: Iterable[Any] = (
        _elements(path, header) if level == 5 else [(*each, 0) for each in scipy.io.whosmat(path)]
    )
    for name, shape, kind, unpacked_bytes in listed:
        if kind in _CLASSES:
            size = math.prod(shape) * _CLASSES[kind]
            variables[name] = variable_of(shape, size, functools.partial(load, name))
        elif kind in ("struct", "cell") and name in (variable or name):
            require_small(unpacked_bytes)
            variables |= _contents(name, load(name, simplify_cells=True), held)
    return choose(variables, variable)


def _elements(path: Path, header: bytes) -> Iterator[tuple[str, tuple[int, ...], str, int]]:
    """Yield each variable's name, shape, class and unpacked size, from its first bytes.

    Given the whole file, SciPy stops at an object such as a string or a table, and notices a
    missing end only when it gets there.
    """
    import scipy.io

    tag, position = struct.Struct("<II" if header.endswith(b"IM") else ">II"), _HEADER_BYTES
    with path.open("rb") as file:
        while position < path.stat().st_size:
            file.seek(position)
            kind, size = tag.unpack(file.read(tag.size))
            position += tag.size + size
            require_bytes(path, position)
            start = file.read(min(size, _START_BYTES))
            if kind == _COMPRESSED:
                unpacked = zlib.decompressobj().decompress(start, _START_BYTES)
                (kind, size), start = tag.unpack_from(unpacked), unpacked[tag.size :]
            if tag.unpack_from(start, tag.size)[0] & 0xFF != _OBJECT:
                (listed,) = scipy.io.whosmat(io.BytesIO(header + tag.pack(kind, size) + start))
                yield *listed, size


def _contents(name: str, value: Any, held: Callable[[np.ndarray], Variable]) -> dict[str, Variable]:
    """Return the arrays in a structure or a cell array, by their paths."""
    if isinstance(value, Mapping):
        fields = (_contents(f"{name}/{key}", item, held) for key, item in value.items())
        return {path: variable for field in fields for path, variable in field.items()}
    if _is_numeric(value):
        return {name: held(value)}
    cells = isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1
    return stacked(name, list(map(held, value))) if cells and all(map(_is_numeric, value)) else {}


def _is_numeric(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "iuf"
