"""Reading a user's array."""

from pathlib import Path
from tokenize import TokenError

import numpy as np

from proxfold.base.errors import InputError


def read_array(path: Path) -> np.ndarray:
    """Map a ``.npy`` file into memory, so that its shape can be refused before it is read."""
    try:
        return np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except (EOFError, OverflowError, SyntaxError, TokenError, ValueError):
        raise InputError(f"{path}: not a .npy file of numbers, or a truncated one") from None
