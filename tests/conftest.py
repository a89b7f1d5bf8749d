import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from proxfold.base.settings import merged, read_yaml
from proxfold.cli.commands.init import init

# Tests run in parallel, one to a core. This must be set before the numerical libraries load.
for name in ("OPENBLAS_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"):
    os.environ.setdefault(name, "1")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """Return a function that finds a reference file beside the checkout, or skips the test."""

    def find(name):
        path = ROOT.parent / "shared" / name
        if not path.exists():
            pytest.skip(f"needs ../shared/{name}, which is not part of the project")
        return path

    return find


@pytest.fixture
def proxfold(monkeypatch, capsys):
    """Return a function that runs the command line in this process, as `subprocess.run` would."""
    from proxfold.cli.main import main

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["proxfold", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        code = ended.value.code or 0
        if isinstance(code, str):
            code, err = 1, f"{err}{code}\n"
        return subprocess.CompletedProcess(arguments, code, out, err)

    return call


class Workflow:
    """A copy of the workflow, run on the tiny configuration in `tests/tiny`."""

    def __init__(self, folder):
        self.folder = folder
        init(folder)
        config = read_yaml(folder / "config.yaml")
        for file in sorted((ROOT / "tests" / "tiny").glob("*.yaml")):
            config = merged(config, read_yaml(file))
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        import numpy as np  # Not before the threads are set, above.

        rng = np.random.default_rng(0)
        (folder / "data").mkdir(exist_ok=True)
        np.save(folder / "data" / "A.npy", rng.normal(size=(12, 16)))
        np.save(folder / "data" / "x.npy", rng.normal(size=(80, 16)) * (rng.random((80, 16)) < 0.2))

    def add_the_documented_method(self):
        """Follow "Adding a method" in `docs/workflow.md`."""
        page = (ROOT / "docs" / "workflow.md").read_text()
        script, rule = re.findall(r"```(?:py|snakemake)\n(.*?)```", page, re.DOTALL)
        (self.folder / "workflow" / "scripts" / "solve_least_squares.py").write_text(script)
        with (self.folder / "workflow" / "rules" / "gaussian.smk").open("a") as rules:
            rules.write(f"\n\n{rule}")

    def edit(self, changes):
        """Change `config.yaml`."""
        path = self.folder / "config.yaml"
        path.write_text(yaml.safe_dump(merged(read_yaml(path), changes)))

    def command(self, *arguments):
        return [sys.executable, "-m", "snakemake", *map(str, arguments)]

    def __call__(self, *arguments, check=True, **environment):
        result = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result


@pytest.fixture(scope="session")
def new_workflow(tmp_path_factory):
    """Return a function that makes a fresh `Workflow`."""
    return lambda: Workflow(tmp_path_factory.mktemp("workflow"))


@pytest.fixture(scope="session")
def tiny_workflow(new_workflow):
    """One `Workflow` for all tests that only add results, so that each job runs once."""
    workflow = new_workflow()
    workflow.add_the_documented_method()
    return workflow


@pytest.fixture(scope="session")
def beyond_lbista(tiny_workflow):
    """The results of four targets, from one run: each start of Snakemake takes seconds."""
    tiny_workflow("covnet", "images", "light", "verdicts")
    return tiny_workflow.folder / "results" / "quick"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # The longest tests go first, so that no core waits for one at the end.
    items.sort(key=lambda item: item.path.parent.name != "workflow")
    for item in items:
        if "tiny_workflow" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("tiny_workflow"))
