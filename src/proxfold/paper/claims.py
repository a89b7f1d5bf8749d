"""What a paper says, what we measure, and what may fairly be concluded from the two."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from proxfold.core.metrics import Interval, mean_of
from proxfold.paper.footing import Basis, Footing

LEAST_SEEDS = 3
_SETTLED = 0.1
"""A schedule has converged if a longer one moves a claim's margin by at most this share."""


class Claim(NamedTuple):
    """One checkable statement, and what one run says of it.

    Attributes:
        source: The paper and the place in it, such as ``LBISTA Fig. 3``.
        claim: The statement, with the criterion by which it is judged.
        published: The paper's figure.
        measured: Ours, or why there is none.
        holds: Computed from the results; None if they cannot tell.
        margin_db: By how much the criterion is met, or below zero missed.
        trainings: 0 if no training matters. 2 if trainings are set against each other, so that
            their luck can also make the claim hold.
        altered: How the experiment differs from the paper's, apart from the schedule.
    """

    source: str
    claim: str
    published: str
    measured: str
    holds: bool | None
    margin_db: float = np.nan
    trainings: int = 1
    altered: str = ""


class Comparison(NamedTuple):
    """A comparison of our own, about which the papers claim nothing."""

    problem: str
    method: str
    rival: str
    measure: str
    measured: str
    better: str


def findings_table(claims: Iterable[Claim], footing: Footing) -> pd.DataFrame:
    """Return one run's findings."""
    rows = [
        claim._replace(
            holds=None if claim.holds is None else bool(claim.holds),
            altered=claim.altered or footing.altered,
        )
        for claim in claims
    ]
    return pd.DataFrame(rows, columns=Claim._fields).assign(basis=footing.basis)


def claims_table(seeds: Sequence[pd.DataFrame], longer: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return the verdicts, from each seed's findings and those of the first with more training."""
    rows = []
    for index, first in seeds[0].astype({"altered": object}).fillna({"altered": ""}).iterrows():
        found = pd.DataFrame([findings.loc[index] for findings in seeds]).dropna(subset="holds")
        margins = found["margin_db"].to_numpy(float)
        enough = len(found) >= LEAST_SEEDS and np.isfinite(margins).all()
        interval = mean_of(margins) if enough else None
        basis = _basis(first, np.nan if longer is None else longer.loc[index, "margin_db"])
        holds = found["holds"].astype(bool)
        verdict, reason = _verdict(first, holds, basis, interval)
        rows.append(
            first[["source", "claim", "published", "measured"]].to_dict()
            | {
                "seeds_that_agree": f"{holds.sum()} of {len(holds)}" if len(holds) else "",
                "margin_over_seeds": interval.in_db() if interval else "",
                "basis": basis,
                "verdict": verdict,
                "reason": reason,
            }
        )
    return pd.DataFrame(rows)


def _basis(claim: pd.Series, longer_margin_db: float) -> Basis:
    if not claim["trainings"]:
        return "paper's schedule"
    settled = abs(longer_margin_db - claim["margin_db"]) <= _SETTLED * abs(claim["margin_db"])
    return "converged" if settled and claim["basis"] == "neither" else claim["basis"]


def _verdict(
    claim: pd.Series, holds: pd.Series, basis: Basis, margin: Interval | None
) -> tuple[str, str]:
    """Return the verdict, and for an inconclusive one what stands in the way."""
    if holds.empty:
        return "not testable", ""
    few = f"fewer than {LEAST_SEEDS} seeds" * (len(holds) < LEAST_SEEDS and claim["trainings"] > 0)
    if holds.all():
        return ("inconclusive", few) if few and claim["trainings"] > 1 else ("reproduced", "")
    reasons = [claim["altered"], "training not shown to have converged" * (basis == "neither"), few]
    clear = bool(margin.high < 0) if margin else not (claim["trainings"] or holds.any())
    if clear and not any(reasons):
        return "not reproduced", ""
    return "inconclusive", "; ".join(filter(None, reasons)) or "the seeds do not decide"


def by_interval(gain: Interval, method: str, rival: str) -> str:
    """Return the better of two methods, from the first one's error less the second one's."""
    return method if gain.high < 0 else rival if gain.low > 0 else "neither"
