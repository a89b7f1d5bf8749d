"""The public names, the examples, and what importing and starting up may not do."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import proxfold

ROOT = Path(__file__).parent.parent


def run(code, **variables):
    """Run code in a process that knows none of TensorFlow's or JAX's settings."""
    plain = {k: v for k, v in os.environ.items() if not k.startswith(("TF_", "XLA_", "JAX_"))}
    result = subprocess.run(
        [sys.executable, "-c", code], env=plain | variables, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_the_reference_lists_just_the_public_names():
    firsts = re.findall(r"^\| (.*?) \|", (ROOT / "docs" / "reference.md").read_text(), re.MULTILINE)
    assert set(re.findall(r"`(\w+)", " ".join(firsts))) == set(proxfold.__all__)


def test_importing_changes_nothing_and_only_training_loads_keras():
    run("""
import gc, os, pkgutil, sys
before = dict(os.environ), gc.get_threshold(), gc.isenabled()
import proxfold
assert "numpy" not in sys.modules
list(pkgutil.walk_packages(proxfold.__path__, "proxfold."))  # It imports each package.
for name in proxfold.__all__:
    getattr(proxfold, name)
assert proxfold.solve([[1]], [3], proxfold.L1(1)) == 2
assert "keras" not in sys.modules
# scikit-learn and threadpoolctl set two variables of OpenMP for themselves.
ours = {k: v for k, v in os.environ.items() if k in before[0] or not k.startswith("KMP_")}
assert (ours, gc.get_threshold(), gc.isenabled()) == before
""")


@pytest.mark.parametrize(
    ("backend", "starts_devices", "variable", "full_precision"),
    [
        (
            "tensorflow",
            "tf.config.list_logical_devices",
            "TF_FORCE_GPU_ALLOW_GROWTH=true",
            "not b.tf.config.experimental.tensor_float_32_execution_enabled()",
        ),
        (
            "jax",
            "jax.devices",
            "XLA_PYTHON_CLIENT_PREALLOCATE=false",
            "'HIGHEST' in b.jax.jit(b.ops.matmul).lower(eye, eye).as_text()",
        ),
    ],
    ids=["tensorflow", "jax"],
)
def test_a_backend_starts_quietly_in_full_precision_and_with_memory_on_demand(
    backend, starts_devices, variable, full_precision
):
    name, value = variable.split("=")
    code = f"""
import gc, os, numpy
from proxfold.core import backend as b
from proxfold.learning.learner import Learner
seen, devices, eye = [], b.{starts_devices}, numpy.eye(2, dtype="f4")
b.{starts_devices} = lambda *a: seen.append(os.environ.get("{name}")) or devices(*a)
Learner(lambda ops, weights, x: ops.matmul(x, weights[0]), [eye])(eye)
assert seen[0] == "{value}" and {full_precision}
assert gc.isenabled() and not {{"{name}", "TF_CPP_MIN_LOG_LEVEL"}} & set(os.environ)
"""
    run(code, KERAS_BACKEND=backend)


@pytest.mark.parametrize(
    ("name", "most_db"),
    [("deconvolution", -27), ("fourier_sampling", -32), ("joint_sparsity", -25)],
)
def test_an_example_beats_the_convex_solvers_and_draws_its_plot(
    name, most_db, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    nmse = runpy.run_path(str(ROOT / "examples" / f"{name}.py"))["nmse"]
    assert nmse.pop("Network") < min(most_db, min(nmse.values()) - 3)
    assert (tmp_path / f"{name}.png").stat().st_size > 10_000
    assert "validation" in capsys.readouterr().err
