"""The runner and the devices, without Snakemake."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from proxfold.base.errors import ProxfoldError
from proxfold.paper.jobs.contents import Contents
from proxfold.paper.jobs.devices import device, reserved_gpu
from proxfold.paper.jobs.fingerprint import Fingerprint
from proxfold.paper.jobs.running import Tracking

SCRIPT = """
import pickle, sys, time
from pathlib import Path
from types import SimpleNamespace

from proxfold.base.errors import DivergenceError
from proxfold.paper.jobs.running import run

class Named(dict):
    __getattr__ = dict.__getitem__
    def __iter__(self):
        return iter(self.values())

def main(job):
    job.output.result.touch()
    with open("runs", "a") as runs:
        runs.write("ran ")
    exec(sys.argv[1])

tracking = pickle.loads(Path("tracking").read_bytes())
snakemake = SimpleNamespace(
    rule="job", input={}, output=Named(result="result"), params=Named(tracking=tracking),
    log=["log"], threads=1, resources={},
)
run(snakemake, main)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = tmp_path / "job.py"
    script.write_text(SCRIPT)
    Path("source").write_text("as planned")
    fingerprint = Fingerprint.of(script, {}, {}, [], {"source": Contents().digest(Path("source"))})
    Path("tracking").write_bytes(pickle.dumps(Tracking(fingerprint, Path("records/one.json"))))
    command = [sys.executable, script]
    return lambda work: subprocess.Popen([*command, work], stderr=subprocess.PIPE, text=True)


def test_two_processes_do_a_job_once(start):
    for process in [start("time.sleep(0.5)") for _ in range(2)]:
        process.communicate()
        assert process.returncode == 0
    assert Path("runs").read_text() == "ran "
    assert Path("result").exists()


@pytest.mark.parametrize(
    ("work", "edit", "words"),
    [
        ("raise DivergenceError('training diverged')", "", "job one: error: training diverged"),
        ("Path('source').write_text('edited')", "", "source was edited"),
        ("job.output.result.unlink()", "", "did not write result"),
        ("pass", "unplanned = 1", "the job's code was edited"),
    ],
)
def test_a_failed_or_mislabelled_job_leaves_no_result(start, work, edit, words):
    Path("job.py").write_text(SCRIPT + edit)
    process = start(work)
    (line,) = process.communicate()[1].splitlines()
    assert (process.returncode, words in line) == (1, True)
    assert not Path("result").exists()
    assert not Path("records/one.json").exists()


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {"CUDA_VISIBLE_DEVICES": "3,5"})
    return os.environ


def test_concurrent_jobs_get_a_gpu_each(environment, tmp_path):
    with reserved_gpu(tmp_path) as first:
        assert environment["CUDA_VISIBLE_DEVICES"] == first == "3"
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
