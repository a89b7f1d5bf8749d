"""HDF5, and MATLAB v7.3, which is HDF5 with the axes in reverse."""

import dataclasses
import functools
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.formats.variables import Variable, choose, stacked
from proxfold.recordings.recording import Index, Recording, mapped, reversed_axes


def open_hdf5(path: Path, variable: str | None, matlab: bool = False) -> Recording:
    """Open one dataset."""
    import h5py

    opener = _open_matlab if matlab else _open_dataset
    with h5py.File(path, "r") as file:
        datasets = list(_datasets(file, set()))
        variables = {
            dataset.name.lstrip("/"): Variable(
                dataset.shape[::-1] if matlab else dataset.shape,
                functools.partial(opener, path, dataset),
            )
            for dataset in datasets
            if _is_numeric(dataset)
        }
        for cell in datasets if matlab else ():
            if cell.attrs.get("MATLAB_class") == b"cell" and h5py.check_ref_dtype(cell.dtype):
                variables |= _stacked_cell(path, cell)
        return choose(variables, variable)


def _datasets(group: Any, seen: set[Any]) -> Iterator[Any]:
    import h5py

    for name in group:
        # MATLAB keeps the contents of cells under `#refs#`. Links could lead to other files.
        if name.startswith("#") or not isinstance(group.get(name, getlink=True), h5py.HardLink):
            continue
        item = group[name]
        if isinstance(item, h5py.Group) and item.id not in seen:
            seen.add(item.id)
            yield from _datasets(item, seen)
        elif isinstance(item, h5py.Dataset) and item.shape:
            yield item


def _is_numeric(dataset: Any) -> bool:
    text_or_truth = dataset.attrs.get("MATLAB_class") in (b"char", b"logical")
    return dataset.dtype.kind in "iuf" and not text_or_truth


def _stacked_cell(path: Path, cell: Any) -> dict[str, Variable]:
    """Offer a cell array as one variable, if it is a series of frames or of videos."""
    import h5py

    if cell.size != max(cell.shape):
        return {}
    items = [cell.file[reference] for reference in cell[()].ravel()]
    if not all(isinstance(item, h5py.Dataset) and _is_numeric(item) for item in items):
        return {}
    parts = [
        Variable(item.shape[::-1], functools.partial(_open_matlab, path, item)) for item in items
    ]
    return stacked(cell.name.lstrip("/"), parts)


def _open_dataset(path: Path, dataset: Any) -> Recording:
    import h5py

    name, shape = dataset.name, dataset.shape
    if dataset.external or dataset.is_virtual:
        raise InputError(f"{name} is stored in other files, which are not followed")
    if not _complete(dataset):
        raise InputError(f"is cut short: not all of {name} {shape} was written")
    filters = dataset.id.get_create_plist()
    for code, *_ in map(filters.get_filter, range(filters.get_nfilters())):
        if not h5py.h5z.filter_avail(code):
            raise InputError(
                f"{name} is packed with the HDF5 filter {code}, which is not installed; "
                "set HDF5_PLUGIN_PATH to its folder, or save with gzip"
            )
    if dataset.id.get_offset() is not None:
        read = mapped(path, dataset.dtype, dataset.id.get_offset(), shape)
        return Recording("HDF5", shape, read, unit=_unit(dataset))

    def unpack(index: Index) -> np.ndarray:
        with h5py.File(path, "r") as file:
            return file[name][index]

    return Recording("HDF5", shape, unpack, unit=_unit(dataset), decoded=True)


def _open_matlab(path: Path, dataset: Any) -> Recording:
    stored = _open_dataset(path, dataset)
    return dataclasses.replace(
        stored, format="MATLAB v7.3", shape=stored.shape[::-1], read=reversed_axes(stored.read)
    )


def _complete(dataset: Any) -> bool:
    """Tell whether all values are stored; HDF5 would return zeros for the others."""
    if dataset.chunks is None:
        return dataset.id.get_storage_size() >= dataset.nbytes
    counts = [-(-size // chunk) for size, chunk in zip(dataset.shape, dataset.chunks, strict=True)]
    return dataset.id.get_num_chunks() >= math.prod(counts)


def _unit(dataset: Any) -> str | None:
    for key in dataset.attrs:
        if key.lower() in ("unit", "units"):
            value = dataset.attrs[key]
            text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
            # PyThermoNDT describes a unit in JSON.
            return json.loads(text).get("symbol") if text.startswith('{"') else text
    return None
