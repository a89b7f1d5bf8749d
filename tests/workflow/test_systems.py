"""The workflow on a real Slurm, under conda, and installed. Run with `./run pytest -m system`."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
WITH_SLURM = Path(__file__).with_name("with-slurm")
FIGURE = "results/quick/figures/lbista_fig04.png"
MODEL = "results/quick/gaussian/size4/networks/lbista_tied/model.npz"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def call(*command, check=True, **options):
    result = subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    assert not check or result.returncode == 0, result.stdout
    return result


@needs("uv")
@pytest.mark.parametrize(
    ("name", "extras"), [("proxfold", []), ("proxfold-gpu", ["--extra=gpu", "--extra=gpu-jax"])]
)
def test_the_conda_environments_have_the_lock_files_versions(name, extras):
    made = subprocess.check_output([ROOT / ".ci" / "conda-environment", *extras], text=True)
    assert (ROOT / "envs" / f"{name}.yaml").read_text() == made
    assert ("nvidia-cudnn" in made) == bool(extras)


@needs("uv")
def test_the_wheel_carries_the_workflow_and_all_package_data(tmp_path):
    call("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    for source, home in ((ROOT / "src", ""), (ROOT / "workflow", "proxfold/template/workflow/")):
        files = [f for f in source.rglob("*") if f.is_file() and "__pycache__" not in f.parts]
        assert {f"{home}{file.relative_to(source)}" for file in files} <= names


def on_slurm(workflow, script, *arguments):
    """Run a shell script, in which "$@" is the Snakemake command, beside a Slurm of its own."""
    snakemake = workflow.command(
        *arguments, "--profile", "profiles/slurm", "--slurm-init-seconds-before-status-checks", 5
    )
    return call(WITH_SLURM, "bash", "-c", script, "-", *snakemake, cwd=workflow.folder, check=False)


@pytest.mark.system
@pytest.mark.xdist_group("slurm")
@needs("dpkg")
def test_slurm_runs_the_tiny_workflow_through_a_cancelled_job(new_workflow):
    workflow, local = new_workflow(), new_workflow()
    for each in (workflow, local):
        each.edit({"gaussian": {"fast": {"steps": 1000}}})
    script = """
        PROXFOLD_CHECKPOINT_S=0 "$@" &
        until grep -qs 'step 100 of 1000' results/quick/logs/train_gaussian/*.log; do
            kill -0 $! || exit 1
            sleep 0.1
        done
        scancel --state=RUNNING --partition=test
        wait $!
    """
    targets = os.environ.get("PROXFOLD_SLURM_TARGETS", "all").split()
    result = on_slurm(workflow, script, *targets, "--resources", "gpu=0")
    assert result.returncode == 0, result.stdout
    logs = workflow.folder.glob("results/quick/logs/train_gaussian/*.log")
    assert "CANCELLED" in result.stdout
    assert any("resuming from step" in log.read_text() for log in logs)

    local(FIGURE)
    models = list(local.folder.glob("results/quick/gaussian/*/networks/*/model.npz"))
    assert len(models) == 3
    for model in models:
        assert (
            workflow.folder / model.relative_to(local.folder)
        ).read_bytes() == model.read_bytes()


@pytest.mark.system
@pytest.mark.xdist_group("slurm")
@needs("dpkg")
def test_slurm_gives_training_a_gpu_and_a_false_one_fails_the_job(new_workflow):
    workflow = new_workflow()
    result = on_slurm(
        workflow, '"$@"; squeue --states=all --Format=tres-per-job', FIGURE, "--retries", 0
    )
    assert "gpu:1" in result.stdout
    logs = workflow.folder.glob("results/quick/logs/train_gaussian/*.log")
    assert any("no GPU" in log.read_text() for log in logs)


@pytest.mark.system
@needs("conda")
def test_jobs_run_in_the_conda_environment(new_workflow):
    workflow = new_workflow()
    figure = "results/quick/figures/lbista_fig02.png"
    result = workflow(MODEL, figure, "--sdm", "conda")
    assert "Activating conda environment" in result.stdout + result.stderr
    assert list(workflow.folder.glob(".snakemake/conda/*/lib/python3.*/site-packages/tensorflow"))
    assert (workflow.folder / figure).exists()
    assert (workflow.folder / MODEL).exists()


@pytest.mark.system
@needs("uv")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_works_outside_the_checkout(new_workflow, tmp_path, source):
    if source == "wheel":
        call("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    programs = tmp_path / "environment" / "bin"
    call("uv", "venv", "--python", sys.executable, programs.parent)
    call("uv", "pip", "install", "--compile-bytecode", "--python", programs / "python", package)

    def run(*command, cwd=tmp_path):
        call(
            *command,
            cwd=cwd,
            env=os.environ | {"PATH": f"{programs}:{os.defpath}", "PYTHONPATH": ""},
        )

    run("proxfold", "init", "study")
    shutil.copy(new_workflow().folder / "config.yaml", tmp_path / "study")
    run("snakemake", FIGURE, cwd=tmp_path / "study")
    (record,) = tmp_path.glob("study/results/quick/records/draw_untied_gain/*.json")
    head = call("git", "rev-parse", "HEAD", cwd=ROOT).stdout.strip()
    assert json.loads(record.read_text())["commit"].startswith(
        head if source == "git" else "release"
    )

    picture = np.add.outer(np.arange(70), np.arange(90)).astype(np.uint8)
    Image.fromarray(picture).save(tmp_path / "ramp.png")
    run("proxfold", "sense", "ramp.png", "--rate", 0.3, "--out", "ramp.npz")
    run("proxfold", "recover", "ramp.npz", "--out", "again.png")
    assert np.abs(np.asarray(Image.open(tmp_path / "again.png"), float) - picture).mean() < 2

    run("proxfold", "simulate", "--rows", 2, "--no-faults", "--out", "demo")
    run("proxfold", "reconstruct", "demo", "--setup", "demo/setup.yaml", "--out", "report")
    assert len((tmp_path / "report" / "defects.csv").read_text().splitlines()) == 1 + 10
