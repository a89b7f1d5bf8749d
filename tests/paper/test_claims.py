"""What may be concluded from made-up findings."""

import io
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from proxfold.base.settings import merged, read_yaml
from proxfold.paper.claims import Claim, claims_table, findings_table
from proxfold.paper.config import load_config
from proxfold.paper.footing import Footing
from proxfold.paper.gaussian import recipes as gaussian
from proxfold.paper.images import recipes as images
from proxfold.paper.photothermal import recipes as photothermal
from proxfold.paper.photothermal.claims import specimen_claims

ROOT = Path(__file__).parents[2]
PAPER, SHORT = "paper's schedule", "neither"


def weighed(margins, basis, longer=None, altered="", trainings=1):
    def findings(margin):
        claims = [
            Claim("Fig. 1", "A beats B", "", "", margin > 0, margin, trainings),
            Claim("Fig. 2", "needs a GPU", "", "", None),
        ]
        table = findings_table(claims, Footing(basis=basis, altered=altered))
        return pd.read_csv(io.StringIO(table.to_csv(index=False)))

    table = claims_table([*map(findings, margins)], longer and findings(longer))
    assert table["verdict"][1] == "not testable"
    return table.iloc[0]


@pytest.mark.parametrize(
    ("margins", "basis", "others", "verdict"),
    [
        ([-1, -1.1, -0.9], PAPER, {}, "not reproduced"),
        ([-1, -1.1, -0.9], SHORT, {"longer": -0.95}, "not reproduced"),
        ([-1, -1.1, -0.9], SHORT, {"longer": -0.7}, "inconclusive"),
        ([-1, -1.1, -0.9], SHORT, {}, "inconclusive"),
        ([-1, -1.1, -0.9], PAPER, {"altered": "other data"}, "inconclusive"),
        ([-1, -1.1], PAPER, {}, "inconclusive"),
        ([-0.1, -2, -0.2], PAPER, {}, "inconclusive"),
        ([1, 1, -0.1], PAPER, {}, "inconclusive"),
        ([-1], SHORT, {"trainings": 0}, "not reproduced"),
        ([1], SHORT, {}, "reproduced"),
        ([1], PAPER, {"trainings": 2}, "inconclusive"),
        ([1, 2, 1], SHORT, {"trainings": 2}, "reproduced"),
    ],
)
def test_a_verdict_needs_its_evidence(margins, basis, others, verdict):
    row = weighed(margins, basis, **others)
    assert row["verdict"] == verdict
    assert bool(row["reason"]) == (verdict == "inconclusive")


def test_the_interval_over_seeds_is_students():
    margins = [-1, -1.3, -0.9, 0.2]
    low, high = stats.ttest_1samp(margins, 0).confidence_interval()
    row = weighed(margins, SHORT, longer=-1.05)
    assert row["margin_over_seeds"] == f"-0.75 dB ({low:.2f} to {high:.2f})"
    assert (row["seeds_that_agree"], row["basis"]) == ("1 of 4", "converged")


@pytest.mark.parametrize(
    ("changes", "bases"),
    [
        ({"preset": "quick"}, [SHORT, SHORT, SHORT]),
        ({"preset": "full"}, [SHORT, SHORT, "converged"]),
        ({"preset": "paper"}, [PAPER, PAPER, PAPER]),
        (
            {
                "preset": "paper",
                "gaussian": {"algorithm4": {"steps": 10}},
                "photothermal": {"shortening": {"steps": 0.1}},
                "images": {"lefista": {"steps": 10}},
            },
            [SHORT, SHORT, SHORT],
        ),
    ],
)
def test_the_basis_follows_what_is_really_run(changes, bases):
    config = load_config(
        merged(read_yaml(ROOT / "config.yaml"), changes), ROOT / "workflow/presets"
    )
    footings = [each.footing(config) for each in (gaussian, photothermal, images)]
    assert [footing.basis for footing in footings] == bases
    assert [footing.altered for footing in footings] == ["", "", "not trained on ImageNet"]


def test_another_problem_is_an_altered_experiment():
    changes = {"gaussian": {"snr_db": 5}, "photothermal": {"structured": {"scene": {"shots": 20}}}}
    config = load_config(
        merged(read_yaml(ROOT / "config.yaml"), changes), ROOT / "workflow/presets"
    )
    assert gaussian.footing(config).altered == "snr_db not as in the paper"
    assert photothermal.footing(config).altered == "shots not as in the paper"


@pytest.mark.parametrize(("pairs", "holds"), [(0, None), (3, True)])
def test_no_panel_is_worse_than_one_that_resolves_nothing(pairs, holds):
    columns = ["figure", "method", "change", "resolved_pairs", "false_calls"]
    rows = [
        (8, "lbista_tied", "", 4, 0),
        (8, "bista", "", 0, 0),
        (9, "lbista_tied", "defect_pnz = 0.03", 0.8, 2.6),
        (9, "lbista_tied", "defect_pnz = 0.005", pairs, 0.1),
    ]
    table = pd.DataFrame(rows, columns=columns).assign(
        wasserstein=0.02, data="simulated", lowest_value=0, empty_patterns=0
    )
    (claim,) = (each for each in specimen_claims(table) if each.source.endswith("9 e, f"))
    assert claim.holds == holds
    assert claim.altered
