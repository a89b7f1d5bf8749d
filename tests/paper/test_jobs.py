"""The runner and the devices, without Snakemake."""

import json
import os
import subprocess
import sys

import pytest

from proxfold.base.errors import ProxfoldError
from proxfold.paper.jobs.code import code_of
from proxfold.paper.jobs.contents import Contents
from proxfold.paper.jobs.devices import device, reserved_gpu

SCRIPT = """
import sys, time
from pathlib import Path
from types import SimpleNamespace as Values

from proxfold.base.errors import DivergenceError
from proxfold.base.settings import Settings
from proxfold.paper.jobs.running import run

def main(task):
    (task.out / "result").touch()
    with open("runs", "a") as runs:
        runs.write("ran ")
    exec(sys.argv[2])

snakemake = Values(
    output=["store/job/one"], log=["log"], threads=1, resources={}, scriptdir=".",
    params=Values(order=sys.argv[1]), wildcards=Values(script="job"),
)
run(snakemake, Settings, main)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script, source = tmp_path / "job.py", tmp_path / "source"
    script.write_text(SCRIPT)
    source.write_text("as planned")
    contents = {"source": Contents(tmp_path / "cache").digest(source)}
    order = {"settings": {}, "inputs": {}, "code": code_of(script).digest, "contents": contents}
    command = [sys.executable, script, json.dumps(order)]
    return lambda work: subprocess.Popen([*command, work], stderr=subprocess.PIPE, text=True)


def test_two_processes_do_a_job_once(start, tmp_path):
    for process in [start("time.sleep(1)") for _ in range(2)]:
        process.communicate()
        assert process.returncode == 0
    assert (tmp_path / "runs").read_text() == "ran "
    assert (tmp_path / "store/job/one/result").exists()


@pytest.mark.parametrize(
    ("work", "edit", "words"),
    [
        ("raise DivergenceError('training diverged')", "", "one: error: training diverged"),
        ("Path('source').write_text('edited')", "", "source was edited"),
        ("pass", "unplanned = 1", "the job's code was edited"),
    ],
)
def test_a_failed_or_mislabelled_job_leaves_no_result(start, tmp_path, work, edit, words):
    (tmp_path / "job.py").write_text(SCRIPT + edit)
    process = start(work)
    (line,) = process.communicate()[1].splitlines()
    assert (process.returncode, words in line) == (1, True)
    assert not (tmp_path / "store/job/one").exists()


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {"CUDA_VISIBLE_DEVICES": "3,5"})
    return os.environ


def test_concurrent_jobs_get_a_gpu_each_and_grow_their_memory(environment, tmp_path):
    with reserved_gpu(tmp_path) as first:
        assert environment["CUDA_VISIBLE_DEVICES"] == first == "3"
        assert environment["TF_FORCE_GPU_ALLOW_GROWTH"] == "true"
        environment["CUDA_VISIBLE_DEVICES"] = "3,5"
        with reserved_gpu(tmp_path) as second:
            assert second == "5"
    environment["CUDA_VISIBLE_DEVICES"] = "3,5"
    with reserved_gpu(tmp_path) as third:
        assert third == "3"


def test_other_jobs_see_no_gpu(environment, tmp_path):
    with device(False, tmp_path) as name:
        assert (name, environment["CUDA_VISIBLE_DEVICES"]) == ("CPU", "-1")


def test_a_gpu_that_keras_cannot_use_fails_the_job(environment, tmp_path, monkeypatch):
    monkeypatch.setattr("proxfold.core.backend.gpu_name", lambda: None)
    with pytest.raises(ProxfoldError, match="`gpu` extra"), device(True, tmp_path):
        pass
