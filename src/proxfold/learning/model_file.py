"""Model files. Reading one needs no TensorFlow, so a wrong model is refused at once."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from proxfold.base.archive import Format
from proxfold.base.errors import InputError

FORMAT = Format("proxfold model", version=1)


@dataclass(frozen=True)
class ModelFile:
    """A trained network, with all that is needed to build it again.

    Attributes:
        kind: Which application's network this is.
        settings: Its architecture, its operator and how it was trained, as JSON values.
        weights: In the network's own order.
        source: What to call the model in messages.
    """

    kind: str
    settings: dict[str, Any]
    weights: list[np.ndarray]
    source: str = "model"

    def save(self, path: Path) -> None:
        """Write the file."""
        header = {"kind": self.kind, "settings": self.settings}
        FORMAT.save(path, header, {f"weight{i}": value for i, value in enumerate(self.weights)})

    @classmethod
    def load(cls, path: str | Path, *kinds: str) -> Self:
        """Read a file, which must be of one of these kinds if any are named."""
        header, arrays = FORMAT.load(Path(path))
        try:
            weights = [arrays[f"weight{i}"] for i in range(len(arrays))]
            model = cls(header["kind"], header["settings"], weights, str(path))
        except KeyError as error:
            raise InputError(f"{path}: damaged model file, {error.args[0]} is missing") from None
        if kinds and model.kind not in kinds:
            raise InputError(f"{path}: holds a {model.kind} model, not {' or '.join(kinds)}")
        if not all(value.dtype.kind in "fiu" and np.isfinite(value).all() for value in weights):
            raise InputError(f"{path}: damaged model file, a weight is not a finite number")
        return model

    def require_size(self, numbers: int) -> None:
        """Refuse settings that declare more weights than the file holds, before they are built."""
        if sum(weight.size for weight in self.weights) < numbers:
            raise self._mismatch()

    def weights_like(self, shapes: Iterable[tuple[int, ...]]) -> list[np.ndarray]:
        """Return the weights in single precision, if they have just these shapes."""
        for weight, shape in itertools.zip_longest(self.weights, shapes):
            if weight is None or weight.shape != shape:
                raise self._mismatch()
        return [weight.astype(np.float32, copy=False) for weight in self.weights]

    def _mismatch(self) -> InputError:
        return InputError(f"{self.source}: damaged model file, its weights and settings differ")
