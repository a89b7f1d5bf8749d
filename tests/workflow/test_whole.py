"""The whole workflow, on the tiny configuration."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image


@pytest.fixture(scope="module")
def made(tiny_workflow):
    tiny_workflow()
    return tiny_workflow.folder / "results" / "quick"


def table(made, name):
    return pd.read_csv(made / "tables" / f"{name}.csv")


def test_every_figure_and_table_is_made_in_every_form_and_has_a_caption(made):
    figures = {path.stem for path in (made / "figures").iterdir()}
    tables = {path.stem for path in (made / "tables").iterdir()}
    assert figures >= {f"lbista_fig{number:02}" for number in range(1, 11)}
    captions = {path.stem for path in made.parents[1].glob("workflow/report/*.rst")}
    assert all(captions & {name, name.partition("_")[0]} for name in figures | tables)
    for name in figures:
        assert (made / "figures" / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert len(Image.open(made / "figures" / f"{name}.png").getcolors(10**7)) > 50
    for name in tables:
        rows = len(table(made, name))
        assert len((made / "tables" / f"{name}.md").read_text().splitlines()) == rows + 2
        assert (made / "tables" / f"{name}.tex").read_text().count("\\\\\n") == rows + 1


def test_the_nmse_table_holds_each_method_inside_its_interval(made):
    nmse = table(made, "nmse")
    methods = nmse.groupby("problem")["method"].agg(set)
    common = {"bista", "bista_tuned", "lbista_tied", "lbista_untied"}
    assert methods["gaussian"] >= common | {"alista", "fista", "known_support"}
    assert methods["structured"] & methods["uniform"] >= common | {"nonneg_fista"}
    assert nmse["nmse_db"].between(nmse["ci_low_db"], nmse["ci_high_db"]).all()
    gaussian = nmse[nmse["problem"] == "gaussian"].set_index("method")
    assert gaussian["nmse_db"].idxmin() == "known_support"


def test_nothing_is_clipped_in_a_column_of_three_and_a_half_inches(made):
    for path in made.glob("figures/*.png"):
        pixels = np.asarray(Image.open(path).convert("L"))
        assert pixels.shape[1] == 700
        edges = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        assert edges.min() == 255, path.name


def test_the_documented_method_joins_the_comparison(made):
    rows = table(made, "nmse").query("problem == 'gaussian'").set_index("method")
    # The solution of least norm keeps the share of the signal that the 16 × 32 matrix sees.
    assert rows.loc["least_squares", "nmse_db"] == pytest.approx(-3, abs=1)


def test_a_users_problem_gets_its_rows_and_its_figures(made):
    rows = table(made, "nmse").query("problem == 'Sum 7'").set_index("method")
    assert list(rows.index) == ["alista", "fista", "linear_mmse"]
    assert rows["nmse_db"].idxmin() == "fista"
    assert {"problem_Sum 7", "training_problems"} <= {p.stem for p in made.glob("figures/*.png")}


def test_a_sweep_holds_each_points_rows_and_shares_the_networks(made):
    sweep = table(made, "sweep_steps")
    assert sweep.query("method == 'bista'")["layers"].tolist() == [3, 200]
    own = sweep[sweep.pop("gaussian.bista_steps") == 200].reset_index(drop=True)
    pd.testing.assert_frame_equal(own, table(made, "nmse_gaussian"))
    assert not list(made.glob("sweeps/**/model.npz"))


def test_each_history_has_both_losses(made):
    histories = list(made.glob("**/history.csv"))
    assert len(histories) > 10
    for path in histories:
        assert pd.read_csv(path)[["loss", "validation_loss"]].notna().all(axis=None), path


def test_table_one_shows_what_was_run(made):
    shown = table(made, "lbista_table1").set_index("parameter")
    assert set(shown.loc["layers K"]) == {"2"}
    assert list(shown.loc["schedule"])[:2] == ["all layers together", "Algorithm 4"]


def test_a_claim_whose_panel_is_not_configured_is_not_testable(made):
    verdicts = table(made, "claims").groupby("source")["verdict"].first()
    assert verdicts["LBISTA Fig. 9 a, b"] == "not testable"
    assert verdicts["LBISTA Fig. 9 g"] in ("inconclusive", "not testable")
    assert "not reproduced" not in set(table(made, "claims")["verdict"])


def test_each_result_records_what_made_it(made):
    record = json.loads((made / "records/train_lbista/structured-lbista_tied.json").read_text())
    assert record["settings"]["recipe"]["seed"] == 2012
    assert record["settings"]["recipe"]["problem"]["plate"]["thickness_mm"] == 3
    assert {"keras", "numpy"} <= record["versions"].keys()
    assert record["device"].startswith("CPU")
    assert re.match(r"[0-9a-f]{40}|release", record["commit"])


def test_the_record_lists_each_job_once_as_its_own_record_does(made):
    record = table(made, "record")
    assert not record.duplicated(["run", "rule", "job"]).any()
    assert {"generate_gaussian", "train_lbista", "draw_images"} <= set(record["rule"])
    for row in record.itertuples():
        stored = json.loads(
            (made.parent / row.run / "records" / row.rule / f"{row.job}.json").read_text()
        )
        assert (row.commit, row.cpu_s) == (stored["commit"], stored["cpu_s"])


def test_a_second_run_has_nothing_to_do(made, tiny_workflow):
    result = tiny_workflow()
    assert "Nothing to be done" in result.stdout + result.stderr


def test_no_log_is_empty_and_a_training_logs_its_progress(made):
    assert all(log.stat().st_size for log in made.glob("logs/**/*.log"))
    assert "step 10 of 10, loss" in (made / "logs/train_gaussian/4-alista.log").read_text()


def test_a_forced_job_renews_the_tables_that_rest_on_it(made, tiny_workflow):
    times = made / "tables" / "times.csv"
    before = times.stat().st_mtime_ns
    tiny_workflow(times.relative_to(tiny_workflow.folder), "--forcerun", "time_gaussian")
    assert times.stat().st_mtime_ns > before
    joined = table(made, "times").query("problem == 'gaussian'")["seconds"]
    assert joined.tolist() == table(made, "times_gaussian")["seconds"].tolist()


def test_the_report_holds_every_product_and_opens_on_the_claims(made, tiny_workflow):
    tiny_workflow("--report", "report.html")
    page = (tiny_workflow.folder / "report.html").read_text()
    for path in [*made.glob("figures/*.png"), *made.glob("tables/*.html")]:
        assert path.name in page or path.stem.startswith(
            ("nmse_", "claims_", "times_", "comparisons_")
        )
    assert "Table I, as it was really run." in page
    assert "Untied networks trained by Algorithm 4" in page
    assert "not testable" in page
