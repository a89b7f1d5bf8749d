"""Chooses the recording among a file's named arrays, with its look-up table and its times."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.recording import IMAGE, Index, Recording, require_small


class Variable(NamedTuple):
    """A numeric array in a file: its shape, and the means to open it."""

    shape: tuple[int, ...]
    open: Callable[[], Recording]


# PyThermoNDT's indices, their table in kelvin and their times: in its own files, and in the
# MATLAB simulations from which it converts.
_LOOK_UPS = {
    "Data/Tdata": ("MetaData/LookUpTable", "MetaData/DomainValues"),
    "SimResult/Tdata": ("SimResult/LookUpTable", "SimResult/Time"),
}


def choose(variables: Mapping[str, Variable], wanted: str | None) -> Recording:
    """Open the wanted array, or else the only one that has the most axes."""
    name = wanted or _only_candidate(variables)
    name = name if name in variables else name.replace(".", "/").strip("/")
    if name not in variables:
        raise InputError(f"has no numeric variable {wanted!r}; it has {_listed(variables)}")
    recording = dataclasses.replace(variables[name].open(), variable=name)
    table, times = (variables.get(other) for other in _LOOK_UPS.get(name, ("", "")))
    if times and len(recording.shape) == 3 and math.prod(times.shape) == recording.shape[2]:
        recording = dataclasses.replace(recording, axes=(*IMAGE, "frame"), times_s=_vector(times))
    # Once its table has been applied, PyThermoNDT saves temperatures, and the table with them.
    indexed = table and recording.read((slice(1),) * len(recording.shape)).dtype.kind != "f"
    return _looked_up(recording, table) if table and indexed else recording


def stacked(name: str, parts: Sequence[Variable]) -> dict[str, Variable]:
    """Offer a MATLAB cell array of equal images or videos as one variable, with the cells last."""
    shapes = {part.shape for part in parts}
    if len(shapes) != 1 or sum(size > 1 for size in parts[0].shape) < 2:
        return {}
    shape = (*parts[0].shape, len(parts))

    def opened() -> Recording:
        cells = [part.open() for part in parts]

        def read(index: Index) -> np.ndarray:
            *within, chosen = index
            if not isinstance(chosen, slice):
                return cells[chosen].read(tuple(within))
            # Each copy lets go of its mapped file before the next is opened.
            values = np.stack([cell.read(tuple(within)).copy() for cell in cells[chosen]])
            return np.moveaxis(values, 0, -1)

        return dataclasses.replace(cells[0], shape=shape, read=read, decoded=True)

    return {name: Variable(shape, opened)}


def _only_candidate(variables: Mapping[str, Variable]) -> str:
    ranks = {name: sum(size > 1 for size in item.shape) for name, item in variables.items()}
    most = max(ranks.values(), default=0)
    if most < 2:
        raise InputError(f"holds no image or video; it has {_listed(variables)}")
    candidates = {name: variables[name] for name, rank in ranks.items() if rank == most}
    if len(candidates) > 1:
        raise InputError(
            "holds several arrays that could be the recording; set `variable` (for `inspect`, "
            f"--variable) to one of {_listed(candidates)}"
        )
    return next(iter(candidates))


def _listed(variables: Mapping[str, Variable]) -> str:
    names = [f"{name!r} ({' × '.join(map(str, item.shape))})" for name, item in variables.items()]
    return ", ".join(names[:8] + ["…"] * (len(names) > 8)) or "no numeric arrays"


def _vector(variable: Variable) -> np.ndarray:
    require_small(8 * math.prod(variable.shape))
    return variable.open().read((slice(None),) * len(variable.shape)).ravel().astype(float)


def _looked_up(recording: Recording, table: Variable) -> Recording:
    entries = _vector(table).astype(np.float32)

    def read(index: Index) -> np.ndarray:
        indices = recording.read(index)
        if indices.dtype.kind != "u" or indices.max() >= len(entries):
            raise InputError(f"has values that are no indices into its table of {len(entries)}")
        return entries[indices]

    return dataclasses.replace(recording, read=read, unit=table.open().unit or "K", decoded=True)
