"""What the LBISTA paper claims for case 1, judged on our results."""

from collections.abc import Iterator

import pandas as pd

from proxfold.core.metrics import decibels, mean_of
from proxfold.paper.claims import Claim
from proxfold.paper.nmse import final_errors


def nmse_claims(sets: pd.DataFrame, curves: pd.DataFrame) -> Iterator[Claim]:
    """Judge Figure 3 in the paper's own measure, the mean of the test sets' decibels."""
    depths = curves.groupby("method")["layers"].max()
    layers, steps = depths["lbista_tied"], depths["bista"]
    for rival, name in (("bista", "BISTA steps"), ("bista_tuned", "steps of tuned BISTA")):
        ours, theirs = final_errors(sets, "lbista_tied", rival)
        lead = mean_of(decibels(theirs / ours))
        claim = f"{layers} tied layers beat {steps} {name} by 2 dB (at least 1.5)"
        yield Claim("LBISTA Fig. 3", claim, "2 dB", lead.in_db(), bool(lead.value >= 1.5))
    early = curves[curves["layers"] <= layers].groupby("method")["mean_of_sets_db"].last()
    yield Claim(
        "LBISTA Fig. 3",
        f"After {layers} iterations LBISTA has a lower NMSE than BISTA",
        "lower",
        f"{early['lbista_tied']:.2f} against {early['bista']:.2f} dB",
        early["lbista_tied"] < early["bista"],
    )


def speed_claim(times: pd.DataFrame) -> Claim:
    """Judge Figure 3 (i). The times stay out of the row, so that it is the same in every run."""
    seconds = times.pivot(index="block_size", columns="method", values="seconds")
    faster = (seconds["lbista_tied"] < seconds["bista"]).all()
    claim = "LBISTA reconstructs faster than BISTA at every N_meas"
    return Claim("LBISTA Fig. 3 i", claim, "faster", "see times.csv", faster)


def gain_claims(gains: pd.DataFrame) -> Iterator[Claim]:
    """Judge Figure 4 from ``untied_gain.csv``."""
    source, gain = "LBISTA Fig. 4", gains["gain_db"]
    listed = ", ".join(
        f"{db:.2f} dB at {size}" for size, db in zip(gains["block_size"], gain, strict=True)
    )
    claim = "Untied learning lowers the NMSE at every N_meas (95% intervals below 0)"
    yield Claim(source, claim, "lower", listed, (gains["ci_high_db"] < 0).all())
    claim, spread = "The untied gain is constant in N_meas (within 0.5 dB)", gain.max() - gain.min()
    yield Claim(
        source,
        claim,
        "constant",
        f"varies by {spread:.2f} dB",
        spread <= 0.5 if len(gain) > 1 else None,
    )
    claim, share = (
        "Untied learning very rarely fails to improve a test set (under 5%)",
        gains["share_not_improved"].mean(),
    )
    yield Claim(source, claim, "very rarely", f"{share:.0%} of sets", share < 0.05)
