"""Versioned files of arrays: a NumPy ``.npz`` with a JSON header, and never a pickle."""

import json
import math
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from proxfold.base.arrays import npy_header
from proxfold.base.errors import InputError
from proxfold.base.files import replacing

MAX_BYTES = 2**31
_HEADER_BYTES = 2**24

Shapes = Mapping[str, tuple[int, ...]]


@dataclass(frozen=True)
class Format:
    """One kind of archive, at the version that this release writes."""

    name: str
    version: int

    def save(self, path: Path, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
        """Write the archive under exactly this name, whole or not at all."""
        stamped = {"format": self.name, "version": self.version, **header}
        members = {"header": np.frombuffer(json.dumps(stamped).encode(), np.uint8), **arrays}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **members)

    def load(
        self, path: Path, check: Callable[[dict[str, Any], Shapes], object] | None = None
    ) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Return the header, which holds the file's ``version``, and the arrays.

        Args:
            path: The file.
            check: Is given the header and the arrays' shapes, to refuse them before any is read.
        """
        try:
            with zipfile.ZipFile(path) as members:
                shapes = _declared_shapes(members, path)
            with np.load(path, allow_pickle=False) as archive:
                if math.prod(shapes.pop("header")) > _HEADER_BYTES:
                    raise ValueError("the header is too long")
                header = json.loads(archive["header"].tobytes())
                self._require_known(header.pop("format"), int(header["version"]), path)
                if check:
                    check(header, shapes)
                return header, {name: archive[name] for name in shapes}
        except InputError:
            raise
        except MemoryError:
            raise InputError(f"{path}: needs more memory than is free") from None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror or error}") from None
        except _DAMAGE:
            raise InputError(f"{path}: not a {self.name} file, or a damaged one") from None

    def _require_known(self, name: str, version: int, path: Path) -> None:
        if name != self.name:
            raise InputError(f"{path}: is a {name} file, not a {self.name} file")
        if version > self.version:
            raise InputError(
                f"{path}: has format version {version}, and this release reads up to "
                f"{self.version}; upgrade proxfold"
            )


def _declared_shapes(members: zipfile.ZipFile, path: Path) -> dict[str, tuple[int, ...]]:
    if sum(member.file_size for member in members.infolist()) > MAX_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {MAX_BYTES >> 30} GiB")
    shapes = {}
    for member in members.infolist():
        with members.open(member) as file:
            shape, _, dtype = npy_header(file)
        if math.prod(shape) * dtype.itemsize > member.file_size or dtype.itemsize > 16:
            raise ValueError("an array is cut short, or holds no numbers")
        shapes[member.filename.removesuffix(".npy")] = shape
    return shapes


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    AttributeError,
    EOFError,
    KeyError,
    TokenError,
    SyntaxError,
    RuntimeError,
    TypeError,
    ValueError,
)
