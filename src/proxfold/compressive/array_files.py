"""Reads an array from ``.npy``, ``.mat`` or text, and writes masks for a mirror device."""

import logging
import math
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from proxfold.base import tables
from proxfold.base.arrays import read_array
from proxfold.base.authorship import SOFTWARE
from proxfold.base.errors import InputError
from proxfold.base.files import replacing

SUFFIXES = (".npy", ".mat", *tables.SUFFIXES)
MAX_MAT_VALUES = 2**28
MAX_MASK_BYTES = 2**32

_NUMERIC = ("double", "single", "logical", "int", "uint")


def file_and_name(path: Path) -> tuple[Path, str | None]:
    """Split ``scan.mat:y`` into the file and the name of its variable."""
    file, _, name = path.name.rpartition(":")
    return (path.with_name(file), name) if file.lower().endswith(".mat") else (path, None)


def read_numbers(path: Path, *, whole: bool = False) -> np.ndarray:
    """Read the array in a file. If its numbers are whole, no comma can be a decimal one."""
    path, name = file_and_name(path)
    if path.suffix.lower() == ".mat":
        return _read_mat(path, name)
    if path.suffix.lower() not in tables.SUFFIXES:
        return read_array(path)
    table = tables.read_table(path, "point" if whole else None)
    # A row that is passed over would move every later reading to the wrong mask.
    if table.titles and re.match(r"\s*[01]\s*[,;\t]", table.titles[-1]):
        raise InputError(f"{path}: the row {table.titles[-1][:40]!r} lacks a value")
    if table.empty_lines:
        raise InputError(f"{path}: line {table.empty_lines[0]} has no values; fill or delete it")
    for remark in table.remarks:
        logging.getLogger("proxfold").info(f"{path}: {remark}")
    return table.values


def write_masks(parts: Iterable[np.ndarray], count: int, path: Path) -> None:
    """Write so many masks as one ``.npy``, which need not fit into memory."""
    with replacing(path) as draft, draft.open("wb") as file:
        for part in parts:
            if not file.tell():
                if (size := count * part[0].nbytes) > MAX_MASK_BYTES:
                    raise InputError(
                        f"{path}: {count} masks would take {size / 2**30:.1f} GiB, more than the "
                        f"limit of {MAX_MASK_BYTES >> 30}; lower the rate"
                    )
                shape = (count, *part.shape[1:])
                header = {"descr": part.dtype.str, "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(file, header)
            file.write(part.tobytes())
        file.write(SOFTWARE.encode())


def _read_mat(path: Path, name: str | None) -> np.ndarray:
    import h5py
    from scipy import io, sparse

    try:
        if not h5py.is_hdf5(path):
            with path.open("rb") as stream:
                listed = io.whosmat(stream)
                shapes = {n: s for n, s, kind in listed if kind.startswith((*_NUMERIC, "sparse"))}
                name = _variable(path, shapes, name)
                found = io.loadmat(stream, variable_names=[name])[name]
            return found.toarray() if sparse.issparse(found) else found
        with h5py.File(path) as file:
            shapes = {
                key: item.shape
                for key, item in file.items()
                if isinstance(item, h5py.Dataset)
                and np.bytes_(item.attrs.get("MATLAB_class", "")).decode().startswith(_NUMERIC)
            }
            found = file[_variable(path, shapes, name)][()].T
        return found["real"] + 1j * found["imag"] if found.dtype.names else found
    except InputError:
        raise
    except (
        OSError,
        IndexError,
        TypeError,
        ValueError,
        zlib.error,
        io.matlab.MatReadError,
    ) as error:
        cause = getattr(error, "strerror", None) or "not a MATLAB file, or a truncated one"
        raise InputError(f"{path}: {cause}") from None


def _variable(path: Path, shapes: dict[str, tuple[int, ...]], name: str | None) -> str:
    """Return the named array, or the only one that is not a single number."""
    arrays = [key for key, shape in shapes.items() if math.prod(shape) > 1]
    if not arrays:
        raise InputError(f"{path}: holds no array of numbers outside cells and structures")
    if name not in shapes and (name or len(arrays) > 1):
        raise InputError(
            f"{path}: holds the arrays {', '.join(arrays)}; name one, as in {path}:{arrays[0]}"
        )
    name = name or arrays[0]
    if math.prod(shapes[name]) > MAX_MAT_VALUES:
        raise InputError(f"{path}: {name} has more than the limit of {MAX_MAT_VALUES:,} values")
    return name
