"""Reading a user's array."""

from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np

from proxfold.base.errors import InputError


def read_array(path: Path) -> np.ndarray:
    """Map a ``.npy`` file into memory, so that its shape can be refused before it is read."""
    try:
        return np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except EOFError, OverflowError, SyntaxError, TokenError, ValueError:
        raise InputError(f"{path}: not a .npy file of numbers, or a truncated one") from None


def npy_header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    """Read the start of a ``.npy``: the shape, whether the order is Fortran's, and the type."""
    if np.lib.format.read_magic(file) == (1, 0):
        return np.lib.format.read_array_header_1_0(file)
    return np.lib.format.read_array_header_2_0(file)
