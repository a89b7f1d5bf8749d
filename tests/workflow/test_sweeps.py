"""Which jobs a sweep plans. `test_whole.py` runs one."""

import pytest

from proxfold.cli.commands.init import init
from tests.workflow.graph import differing, fingerprints, parsed


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    init(folder := tmp_path_factory.mktemp("sweeps"))
    return folder


def sweep(over, **rest):
    return {"sweeps": {"one": {"target": "gaussian", "over": over, **rest}}}


def test_points_share_what_they_have_in_common(folder):
    over = {"gaussian.bista_steps": [10, 20], "seed": [1, 2012]}
    jobs = fingerprints(folder, sweep(over), ["sweeps"])
    trained = {job.rpartition("train_gaussian")[0] for job in jobs if "train_gaussian" in job}
    assert trained == {"", "seed=1/"}
    assert {job.partition("/")[0] for job in jobs if "solve_gaussian" in job} == {
        f"gaussian.bista_steps={steps}{seed}" for steps in (10, 20) for seed in ("", ",seed=1")
    }
    assert len({fingerprint.digest for fingerprint in jobs.values()}) == len(jobs)
    solvers = jobs["gaussian.bista_steps=20,seed=1/solve_gaussian/32"].settings["solvers"]
    assert solvers[0]["solver"]["steps"] == 20


def test_one_more_value_runs_one_more_point(folder):
    before, after = (
        fingerprints(folder, sweep({"gaussian.snr_db": values}), ["sweeps"])
        for values in ([5, 10], [0, 5, 10])
    )
    runs = {job.partition("/")[0] for job in differing(after, before)}
    assert runs == {"gaussian.snr_db=0", "tabulate_sweep", "draw_sweep"}


def test_a_value_may_be_a_list_a_section_or_null(folder):
    fast = {"steps": "5", "batch": "2", "learning_rate": "1e-2"}
    over = {"gaussian.fast": [fast, None], "gaussian.algorithm4.refinements": [["0.5"]]}
    with parsed(folder, sweep(over)) as names:
        points = names["RUNS"].points("one").values()
    assert [list(point.values()) for point in points] == [
        [{"steps": 5, "batch": 2, "learning_rate": 0.01}, [0.5]],
        [None, [0.5]],
    ]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (sweep({"gaussian.snr": [1]}), "sweeps.one: gaussian: unknown key 'snr'"),
        (sweep({"gaussian.pnz": [0.1, 2]}), "sweeps.one: gaussian.pnz"),
        (sweep({"gaussian.snr_db": ["5", "5.0"]}), "given twice"),
        (sweep({"seed": []}), "at least 1 item"),
        (sweep({"seed": list(range(1001))}), "limit is 1000"),
        (sweep({"seed": [1]}, target="gauss"), "target must be one of gaussian"),
        (sweep({"seed": [1]}, table="images"), "table must be one that gaussian makes"),
        ({"experiments": ["gauss"]}, "experiments: unknown gauss"),
    ],
)
def test_a_fault_is_named_before_any_job(folder, changes, words):
    with pytest.raises(SystemExit, match=words), parsed(folder, changes):
        pass
