"""Snakemake itself: overrides, stable names, moving, pruning and interruptions."""

import os
import resource
import shutil
import signal
import subprocess
import time

import pytest

FIGURE = "results/quick/figures/lbista_fig07.png"


def said(result):
    return result.stdout + result.stderr


def planned(workflow, script):
    """Return the folder of the first job of this script for Figure 4."""
    listing = said(workflow("-n", "results/quick/figures/lbista_fig04.png"))
    return f"results/store/{script}/" + listing.split(f": {script}: ")[1].split()[0]


def test_a_stable_name_follows_the_configuration_and_nothing_else(new_workflow, tmp_path):
    workflow, override = new_workflow(), ["--config", "photothermal={specimen: {stripe_mm: 2}}"]
    workflow(FIGURE)
    first = (workflow.folder / FIGURE).read_bytes()
    assert "draw_faces" in said(workflow(FIGURE, *override))
    assert (workflow.folder / FIGURE).read_bytes() != first

    shutil.rmtree(workflow.folder / ".snakemake")
    workflow.folder = shutil.copytree(
        workflow.folder, tmp_path / "moved", copy_function=shutil.copy
    )
    assert "draw_faces" not in said(workflow(FIGURE))
    assert (workflow.folder / FIGURE).read_bytes() == first

    assert "Removed 1 results" in said(workflow("prune"))
    (kept,) = workflow.folder.glob("results/store/draw_faces/*/figure.png")
    assert kept.read_bytes() == first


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
    assert not (workflow.folder / "results" / "logs").exists()


def test_the_workflow_passes_the_linter(new_workflow):
    assert "good condition" in said(new_workflow()("--lint"))


def test_a_full_disk_leaves_no_result(new_workflow):
    workflow = new_workflow()

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    command = workflow.command(FIGURE)
    result = subprocess.run(
        command, cwd=workflow.folder, preexec_fn=fill_up, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "File too large" in result.stderr
    assert not list(workflow.folder.glob("results/store/draw_faces/[!.]*"))
    assert not (workflow.folder / FIGURE).exists()


def start_until_checkpoint(workflow, target):
    """Start a run that saves after every round, and return it when it next has."""
    pattern = "results/store/train_gaussian/.work/*/checkpoint.npz"
    old = {path.stat().st_mtime_ns for path in workflow.folder.glob(pattern)}
    process = subprocess.Popen(
        workflow.command(target),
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


def test_training_outlives_ctrl_c_sigkill_an_orphan_and_an_edit(new_workflow):
    workflow = new_workflow()
    workflow.edit({"gaussian": {"fast": {"steps": 1500}}})
    target = planned(workflow, "train_gaussian")
    folder = workflow.folder / target

    for stop in (signal.SIGINT, signal.SIGKILL):
        process = start_until_checkpoint(workflow, target)
        os.killpg(process.pid, stop)
        process.wait()
        assert not folder.exists()
    workflow("--unlock")

    # Killing Snakemake alone leaves its job running. The next run must wait for it, not race it.
    process = start_until_checkpoint(workflow, target)
    process.kill()
    process.wait()
    assert "resuming" not in said(workflow(target, "--nolock"))
    resumed = (folder / "model.npz").read_bytes()

    shutil.rmtree(workflow.folder / "results")
    workflow("--unlock")
    process = start_until_checkpoint(workflow, target)
    workflow.edit({"gaussian": {"fast": {"learning_rate": 0.5}}})
    assert process.wait() == 0
    assert (folder / "model.npz").read_bytes() == resumed
