"""The whole workflow, on the tiny configuration."""

import json
import re

import pandas as pd
import pytest
from PIL import Image

from proxfold.base.settings import read_yaml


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
    assert figures | tables <= read_yaml(made.parents[1] / "workflow/report/captions.yaml").keys()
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


def test_table_one_shows_what_was_run(made):
    shown = table(made, "lbista_table1").set_index("parameter")
    assert set(shown.loc["layers K"]) == {"2"}
    assert list(shown.loc["schedule"])[:2] == ["all layers together", "Algorithm 4"]


def test_a_claim_whose_panel_is_not_configured_is_not_testable(made):
    verdicts = table(made, "claims").groupby("source")["verdict"].first()
    assert verdicts["LBISTA Fig. 9 a, b"] == "not testable"
    assert verdicts["LBISTA Fig. 9 g"] in ("reproduced", "not reproduced")


def test_each_result_records_what_made_it(made):
    (path,) = made.parent.glob("store/train_lbista/structured_lbista_tied-*/job.json")
    record = json.loads(path.read_text())
    assert record["settings"]["seed"] == 2012
    assert record["settings"]["problem"]["plate"]["thickness_mm"] == 3
    assert {"keras", "numpy"} <= record["versions"].keys()
    assert record["device"].startswith("CPU")
    assert re.match(r"[0-9a-f]{40}|release", record["commit"])


def test_the_record_lists_each_job_once_as_its_folder_does(made):
    record = table(made, "record")
    assert not record.duplicated(["rule", "job"]).any()
    assert {"generate_gaussian", "train_lbista", "draw_images"} <= set(record["rule"])
    for row in record.itertuples():
        stored = json.loads((made.parent / "store" / row.rule / row.job / "job.json").read_text())
        assert (row.commit, row.cpu_s) == (stored["commit"], stored["cpu_s"])


def test_a_second_run_has_nothing_to_do(made, tiny_workflow):
    result = tiny_workflow()
    assert "Nothing to be done" in result.stdout + result.stderr


def test_a_job_that_runs_again_gives_the_same_bytes(made, tiny_workflow):
    (folder,) = made.parent.glob("store/train_lbista/fig9a_*")
    before = (folder / "model.npz").read_bytes()
    tiny_workflow(folder.relative_to(tiny_workflow.folder), "--force")
    assert (folder / "model.npz").read_bytes() == before


def test_the_report_holds_every_product_and_opens_on_the_claims(made, tiny_workflow):
    tiny_workflow("--report", "report.html")
    page = (tiny_workflow.folder / "report.html").read_text()
    for path in [*made.glob("figures/*.png"), *made.glob("tables/*.html")]:
        assert path.name in page
    assert "Table I, as it was really run." in page
    assert "not testable" in page
