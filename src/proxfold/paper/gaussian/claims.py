"""What the LBISTA paper claims for case 1, judged on our results."""

from collections.abc import Iterator

import pandas as pd

from proxfold.core.metrics import decibels, mean_of
from proxfold.paper.claims import Claim, Comparison, by_interval
from proxfold.paper.nmse import final_errors

_LEAST_LEAD_DB, _CONSTANT_DB = 1.5, 0.5


def nmse_claims(sets: pd.DataFrame, curves: pd.DataFrame) -> Iterator[Claim]:
    """Judge Figure 3 in the paper's own measure, the mean of the test sets' decibels."""
    source, depths = "LBISTA Fig. 3", curves.groupby("method")["layers"].max()
    layers, steps = depths["lbista_tied"], depths["bista"]
    ours, theirs = final_errors(sets, "lbista_tied", "bista")
    lead = mean_of(decibels(theirs / ours))
    claim = f"{layers} tied layers beat {steps} BISTA steps by 2 dB (at least {_LEAST_LEAD_DB})"
    margin = float(lead.value) - _LEAST_LEAD_DB
    yield Claim(source, claim, "2 dB", lead.in_db(), margin >= 0, margin)
    early = curves[curves["layers"] <= layers].groupby("method")["mean_of_sets_db"].last()
    claim = f"After {layers} iterations LBISTA has a lower NMSE than BISTA"
    measured = f"{early['lbista_tied']:.2f} against {early['bista']:.2f} dB"
    margin = early["bista"] - early["lbista_tied"]
    yield Claim(source, claim, "lower", measured, margin > 0, margin)


def speed_claim(times: pd.DataFrame) -> Claim:
    """Judge Figure 3 (i). The times stay out of the row, so that it is the same in every run."""
    seconds = times.pivot(index="block_size", columns="method", values="seconds")
    faster = (seconds["lbista_tied"] < seconds["bista"]).all()
    claim = "LBISTA reconstructs faster than BISTA at every N_meas"
    return Claim("LBISTA Fig. 3 i", claim, "faster", "see times.csv", faster, trainings=0)


def gain_claims(gains: pd.DataFrame) -> Iterator[Claim]:
    """Judge Figure 4 from ``untied_gain.csv``."""
    source, gain, worst = "LBISTA Fig. 4", gains["gain_db"], gains["ci_high_db"].max()
    listed = ", ".join(
        f"{db:.2f} dB at {size}" for size, db in zip(gains["block_size"], gain, strict=True)
    )
    claim = "Untied learning lowers the NMSE at every N_meas (95% intervals below 0)"
    yield Claim(source, claim, "lower", listed, worst < 0, -worst, trainings=2)
    claim = f"The untied gain is constant in N_meas (within {_CONSTANT_DB} dB)"
    spread = gain.max() - gain.min()
    holds = spread <= _CONSTANT_DB if len(gain) > 1 else None
    measured, altered = f"varies by {spread:.2f} dB", "the paper does not list its N_meas"
    yield Claim(source, claim, "constant", measured, holds, _CONSTANT_DB - spread, 2, altered)
    claim = "Untied learning very rarely fails to improve a test set (under 5%)"
    share = gains["share_not_improved"].mean()
    yield Claim(source, claim, "very rarely", f"{share:.0%} of sets", share < 0.05, trainings=2)


def comparisons(sets: pd.DataFrame) -> Iterator[Comparison]:
    """Set both networks against the tuned solvers, in the paper's measure."""
    for method in ("lbista_tied", "lbista_untied"):
        for rival in ("bista_tuned", "fista"):
            ours, theirs = final_errors(sets, method, rival)
            gain = mean_of(decibels(ours / theirs))
            measure, better = (
                "mean of the sets' NMSE, less the rival's",
                by_interval(gain, method, rival),
            )
            yield Comparison("gaussian", method, rival, measure, gain.in_db(), better)
