"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
import yaml

from proxfold.base.settings import merged, read_yaml
from proxfold.paper.config import load_config

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("code", blocks("architecture.md", "python"), ids=["operator", "training"])
def test_a_library_example_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert "assert" in code or (tmp_path / "model.npz").exists()


def test_each_documented_override_changes_the_configuration():
    (commands,), (panel,) = blocks("configuration.md", "sh"), blocks("configuration.md", "yaml")
    overrides = [yaml.safe_load(panel)]
    for command in commands.splitlines():
        pairs = (word.split("=") for word in shlex.split(command.partition("--config")[2]))
        # Snakemake hands nested values over as text, as this loader does.
        overrides.append({key: yaml.load(value, yaml.BaseLoader) for key, value in pairs})
    values, presets = read_yaml(ROOT / "config.yaml"), ROOT / "workflow" / "presets"
    for override in overrides:
        assert load_config(merged(values, override), presets) != load_config(values, presets)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
