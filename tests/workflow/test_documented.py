"""The docs' commands and settings are valid. Running them takes minutes to weeks."""

import itertools
import re
from pathlib import Path

import yaml

from proxfold.base.settings import merged, read_yaml
from proxfold.cli.commands.init import init
from proxfold.paper.config import load_config
from tests.test_docs import PAGES, ROOT, blocks, commands
from tests.workflow.graph import parsed

PRESETS = ROOT / "workflow" / "presets"
VALUES = read_yaml(ROOT / "config.yaml")


def overrides_in(arguments):
    given = arguments[arguments.index("--config") + 1 :] if "--config" in arguments else []
    pairs = (word.split("=", 1) for word in itertools.takewhile(lambda w: w[0] != "-", given))
    # Snakemake hands nested values over as text, as this loader does.
    return {key: yaml.load(value, yaml.BaseLoader) for key, value in pairs}


def test_each_workflow_command_has_valid_settings_and_targets(tmp_path):
    init(tmp_path)
    with parsed(tmp_path) as names:
        targets = {rule.name for rule in names["workflow"].rules}
        products = {Path(path).name for path in names["PRODUCTS"]}
    drawn = set(re.findall(r"<title>(\w+)</title>", (ROOT / "docs" / "rules.svg").read_text()))
    assert {"train_gaussian", "draw_sweep"} <= drawn <= targets | {"rules"}
    for page in PAGES:
        for arguments in commands("".join(blocks(page, "sh")), "snakemake"):
            config = load_config(merged(VALUES, overrides_in(arguments)), PRESETS)
            for target in itertools.takewhile(lambda word: word[0] != "-", arguments):
                stable = target.startswith(f"results/{config.preset}/")
                assert target in targets or (stable and Path(target).name in products), page


def test_the_documented_plate_gets_a_report(tmp_path):
    init(tmp_path)
    (settings,) = (text for text in blocks("inspecting.md", "yaml") if "recordings:" in text)
    with parsed(tmp_path, yaml.safe_load(settings)) as names:
        assert names["products_of"]("recordings") == ["results/quick/reports/plate_7"]


def test_each_documented_override_changes_the_configuration():
    page = "configuration.md"
    calls = commands("".join(blocks(page, "sh")), "snakemake")
    sections = map(yaml.safe_load, blocks(page, "yaml"))
    for override in [*sections, *filter(None, map(overrides_in, calls))]:
        assert load_config(merged(VALUES, override), PRESETS) != load_config(VALUES, PRESETS)
