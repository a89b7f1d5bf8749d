"""Tables, tuning and verdicts, on made-up results whose answers are known."""

import numpy as np
import pandas as pd
import pytest

from proxfold.base.errors import InputError
from proxfold.paper.baseline import tuned_threshold
from proxfold.paper.gaussian.claims import comparisons, gain_claims, nmse_claims
from proxfold.paper.gaussian.gain import untied_gain
from proxfold.paper.nmse import Errors, read_all, write_nmse
from proxfold.paper.photothermal.claims import is_worse
from proxfold.paper.photothermal.settings import Label, SpecimensToFilm
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.paper.tables import save_table


def test_text_stays_text_in_every_rendering(tmp_path):
    cells = ["=1+1", "-1.5", r"a_b & 5% \input{x}", "<b>|</b>"]
    files = [tmp_path / f"table.{suffix}" for suffix in ("csv", "md", "tex", "html")]
    save_table(pd.DataFrame({"a_name": cells}), files)
    assert list(pd.read_csv(tmp_path / "table.csv")["a_name"]) == ["'=1+1", *cells[1:]]
    assert r"a\_b \& 5\% \textbackslash{}input\{x\}" in (tmp_path / "table.tex").read_text()
    assert r"\<b\>\|\</b\>" in (tmp_path / "table.md").read_text()
    assert "&lt;b&gt;" in (tmp_path / "table.html").read_text()


@pytest.mark.parametrize("best", [1e-5, 0.003, 0.1, 7.0])
def test_tuning_finds_the_best_threshold_from_afar(best):
    found = tuned_threshold(0.1, lambda threshold: np.log(threshold / best) ** 2)
    assert found == pytest.approx(best, rel=0.2)


def scored(folder, **decibels):
    energies = np.random.default_rng(0).uniform(1, 2, 50)
    results = [
        Errors(m, "signal", [6], energies[None] * 10 ** (db / 10), energies)
        for m, db in decibels.items()
    ]
    write_nmse(folder, "gaussian", results)
    return read_all([folder], "sets"), read_all([folder], "curves")


def test_the_claim_of_two_decibels_is_judged_against_the_papers_bista_alone(tmp_path):
    sets, curves = scored(
        tmp_path, lbista_tied=-6, lbista_untied=-8, bista=-4, bista_tuned=-7, fista=-7
    )
    lead, _ = nmse_claims(sets, curves)
    assert (lead.holds, lead.measured[:7]) == (True, "2.00 dB")
    assert lead.margin_db == pytest.approx(0.5)
    better = [row.better for row in comparisons(sets)]
    assert better == ["bista_tuned", "fista", "lbista_untied", "lbista_untied"]


@pytest.mark.parametrize(
    ("gains", "verdicts"), [((-1, -1.2), [True, True, True]), ((-2, 0.1), [False] * 3)]
)
def test_the_verdicts_on_untied_learning_follow_the_results(tmp_path, gains, verdicts):
    rows = [
        untied_gain(8, scored(tmp_path, lbista_tied=-3, lbista_untied=gain - 3)[0])
        for gain in gains
    ]
    assert [row["gain_db"] for row in rows] == pytest.approx(gains)
    assert [claim.holds for claim in gain_claims(pd.DataFrame(rows))] == verdicts


def test_pairs_and_false_calls_outrank_the_distance():
    def row(pairs, calls, distance):
        return pd.Series({"resolved_pairs": pairs, "false_calls": calls, "wasserstein": distance})

    assert is_worse(row(3, 2, 0.01), row(2, 0, 0.05))
    assert is_worse(row(3, 0, 0.02), row(3.3, 0, 0.01))
    assert not is_worse(row(3, 0, 0.011), row(3.3, 0, 0.01))


def test_a_users_thermograms_replace_the_simulation(tmp_path):
    plate = {
        "pixel_mm": 0.3,
        "thickness_mm": 3,
        "diffusivity_mm2_s": 16,
        "pulse_s": 0.05,
        "geometry": "transmission",
    }
    settings = SpecimensToFilm(
        plate=plate, specimen={"columns": 256}, time_s=0.165, count=1, seed=0
    )
    own = np.random.default_rng(0).random((7, 256))
    np.save(tmp_path / "own.npy", own)
    Specimens.read(settings, tmp_path / "own.npy").save(tmp_path / "specimens.npz")
    specimens = Specimens.load(tmp_path / "specimens.npz")
    np.testing.assert_array_equal(specimens.thermograms, [own])
    specimens.score(
        [(Label(figure="8", panel="a", method="truth"), lambda _: specimens.truth)], tmp_path
    )
    row = read_all([tmp_path], "specimen").iloc[0]
    assert (row["data"], row["wasserstein"], row["false_calls"]) == ("measured", 0, 0)

    np.save(tmp_path / "own.npy", own.T)
    with pytest.raises(InputError, match=r"has shape \(256, 7\)"):
        Specimens.read(settings, tmp_path / "own.npy")
