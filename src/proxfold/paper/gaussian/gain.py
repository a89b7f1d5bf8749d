"""G = NMSE_untied − NMSE_tied (the LBISTA paper's equation 8), paired by test set."""

import pandas as pd

from proxfold.core.metrics import decibels, mean_of, spread_of
from proxfold.paper.nmse import final_errors


def untied_gain(block_size: int, sets: pd.DataFrame) -> dict[str, float]:
    """Return a row of ``untied_gain.csv``, from the rows of ``sets.csv`` for one block size."""
    untied, tied = final_errors(sets, "lbista_untied", "lbista_tied")
    gains = decibels(untied / tied)
    mean, spread = mean_of(gains), spread_of(gains)
    return {
        "block_size": block_size,
        "gain_db": float(mean.value),
        "ci_low_db": float(mean.low),
        "ci_high_db": float(mean.high),
        "spread_low_db": float(spread.low),
        "spread_high_db": float(spread.high),
        "share_not_improved": float((gains >= 0).mean()),
        "test_sets": len(gains),
    }
