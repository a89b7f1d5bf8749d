"""What the LBISTA paper claims for case 2 and for its specimen, judged on our results."""

import functools
from collections.abc import Callable, Iterator

import pandas as pd

from proxfold.core.metrics import Interval
from proxfold.paper.claims import Claim, Comparison, by_interval
from proxfold.paper.nmse import paired_gain

# One reconstruction is worse than another if its resolved pairs less its false calls fall short by
# more than this; or, within that, if its Wasserstein distance is larger by this factor.
PAIRS_MARGIN = 0.5
DISTANCE_MARGIN = 1.2

# A panel is known by its figure and its change; no change is the network of Table I.
_Panel = tuple[int, str]
_WORSE: tuple[tuple[str, str, list[_Panel], _Panel], ...] = (
    (
        "9 e, f",
        "Tied: PNZ 0.03 is worse than 0.005",
        [(9, "defect_pnz = 0.03")],
        (9, "defect_pnz = 0.005"),
    ),
    (
        "9 h",
        "Tied: three layers with one small refinement are worse",
        [(9, "layers = 3, refinements = {0.01}")],
        (9, ""),
    ),
    (
        "10 a",
        "Untied: absorption {0.3, 0.7} is worse than {0, 1}",
        [(10, "absorption = {0.3, 0.7}")],
        (10, ""),
    ),
    ("10 b", "Untied: Maxiter 10000 is worse than 100000", [(10, "")], (10, "steps = 100000")),
    ("10 c, d", "Untied: batch 100 is worse than 200", [(10, "batch = 100")], (10, "batch = 200")),
    (
        "10 e, f",
        "Untied: defect widths of 0.5 and 2 mm are both worse than 1 mm",
        [(10, "defect_width_mm = 0.5"), (10, "defect_width_mm = 2")],
        (10, ""),
    ),
    (
        "10 g, h",
        "Untied: PNZ 0.03 is worse than 0.005",
        [(10, "defect_pnz = 0.03")],
        (10, "defect_pnz = 0.005"),
    ),
    ("9, 10", "Tied learning is worse than untied on the specimen", [(9, "")], (10, "")),
)


def convolution_claims(sets: pd.DataFrame) -> Iterator[Claim]:
    """Judge Figure 5 by the paired gain on the signal, from each test set's errors."""
    for method, rival, claim, trainings in (
        ("lbista_tied", "bista", "Tied LBISTA ends at a lower NMSE than BISTA", 1),
        ("lbista_untied", "lbista_tied", "Untied learning ends at a lower NMSE than tied", 2),
    ):
        gain = _signal_gain(sets, method, rival)
        claim, margin = f"{claim} (95% interval below 0)", -float(gain.high)
        yield Claim("LBISTA Fig. 5", claim, "lower", gain.in_db(), margin > 0, margin, trainings)
    yield Claim(
        "LBISTA Sec. III-B",
        "A training step takes about 150 ms on a Quadro RTX 8000",
        "150 ms",
        "needs that GPU",
        None,
    )


def comparisons(sets: pd.DataFrame, specimen: pd.DataFrame) -> Iterator[Comparison]:
    """Set tied LBISTA against the tuned solvers, in case 2 and on the specimen."""
    method, rows = "lbista_tied", specimen[specimen["figure"] == 8].set_index("method")
    for rival in ("bista_tuned", "nonneg_fista"):
        gain = _signal_gain(sets, method, rival)
        better = by_interval(gain, method, rival)
        yield Comparison(
            "structured", method, rival, "NMSE, less the rival's", gain.in_db(), better
        )
        ours, theirs = rows.loc[method], rows.loc[rival]
        measured = f"{_scores(ours)} against {_scores(theirs)} ({ours['data']})"
        better = (
            method if is_worse(theirs, ours) else rival if is_worse(ours, theirs) else "neither"
        )
        yield Comparison("specimen", method, rival, "resolved pairs", measured, better)


def _signal_gain(sets: pd.DataFrame, method: str, rival: str) -> Interval:
    sets = sets[(sets["problem"] == "structured") & (sets["target"] == "signal")]
    return paired_gain(sets, method, rival)


def specimen_claims(table: pd.DataFrame) -> Iterator[Claim]:
    """Judge Figures 8 to 10 from the rows of ``specimen.csv``."""
    return (claim._replace(altered="not the authors' specimen") for claim in _on_specimen(table))


def _on_specimen(table: pd.DataFrame) -> Iterator[Claim]:
    table = table.fillna({"change": ""})
    yield from _figure8(table[table["figure"] == 8].set_index("method"))
    panels = {(row["figure"], row["change"]): row for _, row in table.iterrows()}

    def judged(place: str, claim: str, keys: list[_Panel], holds: Callable[..., bool]) -> Claim:
        open_claim = functools.partial(Claim, f"LBISTA Fig. {place}", claim, "by eye")
        if not panels.keys() >= set(keys):
            return open_claim("panel not configured", None)
        rows = [panels[key] for key in keys]
        if any(row["empty_patterns"] for row in rows):
            return open_claim("an empty pattern", None)
        # The last panel is the one that the others are measured against.
        if len(rows) > 1 and rows[-1]["resolved_pairs"] <= PAIRS_MARGIN:
            return open_claim("the panel that it is measured against resolves no pair", None)
        measured = f"{' against '.join(map(_scores, rows))} ({rows[0]['data']})"
        return open_claim(measured, holds(*rows), trainings=min(len(rows), 2))

    yield judged(
        "9 a, b",
        "Tied: the batch size hardly matters (neither 100 nor 200 is worse)",
        [(9, "batch = 100"), (9, "batch = 200")],
        lambda small, large: not (is_worse(small, large) or is_worse(large, small)),
    )
    yield judged(
        "9 d",
        "Tied: a defect width of 2 mm resolves the closest pair (on most specimens)",
        [(9, "defect_width_mm = 2")],
        lambda row: row["closest_pair_resolved"] > 0.5,
    )
    yield judged(
        "9 g",
        "Tied: one refinement is enough (not worse than three)",
        [(9, "refinements = {0.5}"), (9, "")],
        lambda one, three: not is_worse(one, three),
    )
    for place, claim, worse, better in _WORSE:
        yield judged(
            place, claim, [*worse, better], lambda *r: all(is_worse(w, r[-1]) for w in r[:-1])
        )


def is_worse(row: pd.Series, other: pd.Series) -> bool:
    """Compare two rows of ``specimen.csv`` by the margins above."""
    ours, theirs = (r["resolved_pairs"] - r["false_calls"] for r in (row, other))
    if abs(ours - theirs) > PAIRS_MARGIN:
        return bool(ours < theirs)
    return bool(row["wasserstein"] > DISTANCE_MARGIN * other["wasserstein"])


def _figure8(rows: pd.DataFrame) -> Iterator[Claim]:
    source, lbista, bista = "LBISTA Fig. 8", rows.loc["lbista_tied"], rows.loc["bista"]
    data = f"({lbista['data']})"
    pairs = lbista["resolved_pairs"], bista["resolved_pairs"]
    yield Claim(
        source,
        "LBISTA resolves three of five pairs and BISTA one (at least 2.5, and at most 1.5)",
        "3 and 1",
        f"{pairs[0]:.1f} and {pairs[1]:.1f} {data}",
        pairs[0] >= 2.5 and pairs[1] <= 1.5,
    )
    yield Claim(
        source,
        "LBISTA has a smaller Wasserstein distance than BISTA",
        "smaller",
        f"{lbista['wasserstein']:.4f} against {bista['wasserstein']:.4f} {data}",
        lbista["wasserstein"] < bista["wasserstein"],
    )
    simulated, lowest = lbista["data"] == "simulated", bista["lowest_value"]
    yield Claim(
        source,
        "The marker line drives BISTA's curve below zero",
        "below 0",
        f"{lowest:.2f}{', with a marker of our own guessing' * simulated} {data}",
        None if simulated else lowest < 0,
        trainings=0,
    )
    if simulated:
        claim = "The curves for the authors' own specimen"
        yield Claim("LBISTA Fig. 6, 8 to 10", claim, "plots", "measurements not released", None)


def _scores(row: pd.Series) -> str:
    return (
        f"{row['resolved_pairs']:.1f} pairs, {row['false_calls']:.1f} false calls, "
        f"distance {row['wasserstein']:.3f}"
    )
