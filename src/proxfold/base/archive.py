"""Versioned files of arrays: a NumPy ``.npz`` with a JSON header, and never a pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from proxfold.base.errors import InputError
from proxfold.base.files import replacing

MAX_BYTES = 2**31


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

    def load(self, path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Return the header, which holds the file's ``version``, and the arrays."""
        try:
            with zipfile.ZipFile(path) as members:
                size = sum(member.file_size for member in members.infolist())
            if size > MAX_BYTES:
                raise InputError(f"{path}: unpacks to more than the limit of {MAX_BYTES >> 30} GiB")
            with np.load(path, allow_pickle=False) as archive:
                arrays = dict(archive)
            header = json.loads(arrays.pop("header").tobytes())
            name, version = header.pop("format"), int(header["version"])
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"{path}: {error.strerror or error}") from None
        except _DAMAGE:
            raise InputError(f"{path}: not a {self.name} file, or a damaged one") from None
        if name != self.name:
            raise InputError(f"{path}: is a {name} file, not a {self.name} file")
        if version > self.version:
            raise InputError(
                f"{path}: has format version {version}, and this release reads up to "
                f"{self.version}; upgrade proxfold"
            )
        return header, arrays


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    AttributeError,
    EOFError,
    KeyError,
    MemoryError,
    RuntimeError,
    TypeError,
    ValueError,
)
