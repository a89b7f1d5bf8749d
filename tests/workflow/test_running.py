"""Snakemake itself: overrides, stable names, moving, pruning and interruptions."""

import os
import re
import resource
import shutil
import signal
import subprocess
import time

import pytest

TABLE = "results/quick/tables/lbista_table1.csv"
MODEL = "results/quick/gaussian/size4/networks/lbista_tied/model.npz"
FIGURE = "results/quick/figures/lbista_fig07.png"


def said(result):
    return result.stdout + result.stderr


def test_a_result_follows_the_configuration_and_a_dry_run_says_why(new_workflow, tmp_path):
    workflow, override = new_workflow(), ["--config", "photothermal={layers: 3}"]
    workflow(TABLE)
    first = (workflow.folder / TABLE).read_bytes()
    assert "architecture.layers.changed" in said(workflow(TABLE, "-n", *override))
    assert "Nothing to be done" in said(workflow(TABLE))
    for path in workflow.folder.glob("results/quick/tables/*"):
        os.utime(path, (time.time() + 3600,) * 2)
    workflow(TABLE, *override)
    assert (workflow.folder / TABLE).read_bytes() != first

    shutil.rmtree(workflow.folder / ".snakemake")
    workflow.folder = shutil.copytree(
        workflow.folder, tmp_path / "moved", copy_function=shutil.copy
    )
    workflow(TABLE)
    assert (workflow.folder / TABLE).read_bytes() == first


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["--config", "gaussian={pzn: 0.2}"], "error: configuration: gaussian: unknown key 'pzn'"),
        (["--profile", "profiles/gpu"], "error: found no GPU"),
    ],
)
def test_a_fault_stops_the_run_before_any_job(new_workflow, arguments, line):
    workflow = new_workflow()
    result = workflow(*arguments, check=False, CUDA_VISIBLE_DEVICES="")
    assert result.returncode == 1
    assert line in result.stderr
    assert "Traceback" not in result.stderr
    assert not (workflow.folder / "results").exists()


@pytest.mark.parametrize(("limit", "gpus"), [("mem_mb=8000", 1), ("gpu=0", 0)])
def test_the_gpu_profile_holds_one_gpu_unless_told_otherwise(new_workflow, limit, gpus):
    arguments = MODEL, FIGURE, "--touch", "--profile", "profiles/gpu", "--resources", limit
    lines = said(new_workflow()(*arguments, CUDA_VISIBLE_DEVICES="0" * gpus)).splitlines()
    provided = next(line for line in lines if line.startswith("Provided resources"))
    assert re.search(rf"gpu\D*{gpus}\b", provided)
    assert [f"gpu={gpus}" in line for line in lines if "runtime=30" in line] == [True]
    assert ["gpu" in line for line in lines if "runtime=5" in line] == [False]


def test_a_clusters_node_refuses_a_job_whose_settings_were_not_planned(new_workflow, tmp_path):
    (listing := tmp_path / "planned").write_text("0123456789ab\n")
    workflow = new_workflow()
    result = workflow(TABLE, "-c1", "--mode=subprocess", check=False, PROXFOLD_PLANNED=str(listing))
    assert "was edited after this run was planned" in result.stderr
    assert not (workflow.folder / TABLE).exists()


def test_the_workflow_passes_the_linter(new_workflow):
    assert "good condition" in said(new_workflow()("--lint"))


def test_a_full_disk_leaves_no_result(new_workflow):
    workflow = new_workflow()

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    command = workflow.command(FIGURE)
    result = subprocess.run(
        command, cwd=workflow.folder, preexec_fn=fill_up, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "File too large" in result.stderr
    assert not list(workflow.folder.glob("results/quick/figures/*"))


def start_until_checkpoint(workflow, *arguments):
    """Start a run that saves after every round, and return it when it next has."""
    pattern = "results/trainings/*/checkpoints/checkpoint.npz"
    old = {path.stat().st_mtime_ns for path in workflow.folder.glob(pattern)}
    process = subprocess.Popen(
        workflow.command(*arguments),
        cwd=workflow.folder,
        env=os.environ | {"PROXFOLD_CHECKPOINT_S": "0"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        # A shell's background jobs ignore Ctrl-C, and would hand that down.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not {path.stat().st_mtime_ns for path in workflow.folder.glob(pattern)} - old:
        assert process.poll() is None
        time.sleep(0.02)
    return process


def test_training_outlives_interruptions_and_is_done_once(new_workflow):
    workflow = new_workflow()
    workflow.edit({"gaussian": {"fast": {"steps": 800}}})
    model = workflow.folder / MODEL
    log = workflow.folder / "results/quick/logs/train_gaussian/4-lbista_tied.log"
    for stop in (signal.SIGINT, signal.SIGKILL):
        process = start_until_checkpoint(workflow, MODEL)
        os.killpg(process.pid, stop)
        process.wait()
        assert not model.exists()
    workflow("--unlock")

    # Killing Snakemake alone leaves its job running. The next run must wait for it, not race it.
    process = start_until_checkpoint(workflow, MODEL)
    process.kill()
    process.wait()
    assert "resuming" not in said(workflow(MODEL, "--nolock"))
    resumed = model.read_bytes()
    shutil.rmtree(workflow.folder / ".snakemake")

    # A forced job really trains, with the settings that its run began with.
    process = start_until_checkpoint(workflow, MODEL, "--force")
    workflow.edit({"gaussian": {"fast": {"steps": 2}}})
    assert process.wait() == 0
    assert "step 50 of 800" in log.read_text()
    assert model.read_bytes() == resumed

    workflow(MODEL)
    assert model.read_bytes() != resumed
    workflow.edit({"gaussian": {"fast": {"steps": 800}}})
    assert "trained before" in said(workflow(MODEL))
    assert model.read_bytes() == resumed

    old = workflow.folder / "results" / "store" / "train_gaussian" / "tied-0123456789ab"
    old.mkdir(parents=True)
    assert "Removed 1 trainings" in said(workflow("prune"))
    (kept,) = workflow.folder.glob("results/trainings/*/*model.npz")
    assert (kept.read_bytes(), old.exists()) == (resumed, True)
