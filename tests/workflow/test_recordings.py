import pandas as pd
import yaml

from tests.inspection.plates import filmed, stored


def test_a_listed_recording_gets_its_report_once(new_workflow):
    workflow = new_workflow()
    data = workflow.folder / "data"
    stored(data, filmed())
    config = workflow.folder / "config.yaml"
    entry = {"input": "data/video.npy", "setup": "data/setup.yaml"}
    values = yaml.safe_load(config.read_text()) | {"recordings": {"plates": {"Plate 7": entry}}}
    config.write_text(yaml.safe_dump(values))
    workflow("recordings", "-c1")
    (report,) = workflow.folder.glob("results/*/reports/Plate 7")
    assert len(pd.read_csv(report / "defects.csv")) == 4
    assert "4 defects were found." in (report / "report.html").read_text("utf-8")
    assert "Nothing to be done" in "".join(
        vars(workflow("recordings", "-n"))[s] for s in ("stdout", "stderr")
    )
