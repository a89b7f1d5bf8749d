"""A training's losses on disk."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd


def save_history(history: Iterable[Mapping[str, Any]], path: Path) -> None:
    """Write what ``learning.training.train`` returns: a row for each round of steps."""
    columns = ["stage", "step", "loss", "validation_loss"]
    pd.DataFrame(history, columns=columns).to_csv(path, index=False)
