"""The docs' examples run, and their links lead somewhere."""

import dataclasses
import importlib.util
import itertools
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import typer
import yaml

from proxfold.base.settings import read_yaml
from proxfold.cli.main import app
from proxfold.compressive.measurements import sense
from proxfold.compressive.methods import DEFAULTS, Ampnet
from proxfold.compressive.pictures import write_picture
from proxfold.compressive.sensing.blocks import split
from proxfold.paper.images.photographs import photograph_file
from proxfold.paper.images.reading import read_grey
from tests.inspection.plates import SMALL, SPECIMEN, filmed
from tests.recordings import writers

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BRIEF = dataclasses.replace(SMALL, specimen=SPECIMEN.changed({"shots_per_position": 5}), rows=2)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def commands(block, program):
    """Return the arguments of each call of a program in a block of shell lines."""
    lines = re.split(r"\n|&&", block.replace("\\\n", ""))
    calls = (shlex.split(line.strip().removeprefix("./run "), comments=True) for line in lines)
    return [words[1:] for words in calls if words[:1] == [program]]


def examples(page):
    """Return the language and the text of each block that uses the commands or the library."""
    found = re.findall(r"```(sh|python)\n(.*?)```", page.read_text(), re.DOTALL)
    return [(kind, text) for kind, text in found if kind == "python" or commands(text, "proxfold")]


def write_a_readers_files(text):
    """Supply what a page's examples take for the reader's own."""
    if "photo.png" in text:
        write_picture(read_grey(photograph_file("camera"), 96), "photo.png")
    if "masks.npy" in text:
        masks = np.random.default_rng(0).integers(2, size=(20, 64))
        np.save("masks.npy", masks)
        np.save("y.npy", split(np.tile(np.arange(640) / 3, (480, 1)), 8) @ masks.T)
    if "signal.npy" in text:
        parts, _ = sense(np.zeros((32, 32)), 0.25, patterns="walsh").device_masks()
        np.save("mirrors.npy", shown := np.concatenate(list(parts)))
        scene = read_grey(photograph_file("camera"), 32) / 255
        np.save("signal.npy", np.tensordot(shown, scene, 2))
    if "shot_1.ptw" in text:
        Path("shots").mkdir()
        for number, shot in enumerate(filmed(BRIEF), 1):
            writers.ptw(Path(f"shots/shot_{number}.ptw"), shot)


def fill_in(setup):
    values = read_yaml(setup)
    empty = {key: BRIEF.setup()[key] for key, value in values.items() if value is None}
    setup.write_text(yaml.safe_dump(values | empty))


@pytest.fixture
def _brief(monkeypatch, tmp_path):
    """Work in an empty folder, with a small demonstration and one iteration."""
    monkeypatch.chdir(tmp_path)
    importlib.import_module("proxfold.inspection.light.demonstrations")  # It extends the class.
    monkeypatch.setattr(
        "proxfold.inspection.demonstration.Demonstration",
        lambda **options: dataclasses.replace(BRIEF, **options | {"rows": BRIEF.rows}),
    )
    for method in ("auto", "ampnet"):
        monkeypatch.setitem(DEFAULTS, method, Ampnet(warm_up=0, iterations=1, splitting=2))


@pytest.mark.xdist_group("ampnet")
@pytest.mark.usefixtures("_brief")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples_run_in_their_order(page, proxfold):
    write_a_readers_files("".join(text for _, text in examples(page)))
    for kind, text in examples(page):
        if kind == "python":
            exec(text, {})
            assert all(Path(name).exists() for name in re.findall(r'\.save\("(.*?)"', text))
            continue
        for arguments in commands(text, "proxfold"):
            if arguments[0] == "train":  # It takes minutes, so its options are only parsed.
                typer.main.get_command(app).commands["train"].make_context("train", arguments[1:])
                continue
            result = proxfold(*arguments)
            assert result.returncode == 0, result.stderr
            options = dict(itertools.pairwise(arguments))
            assert Path(options.get("--out", ".")).exists()
            if "--write-setup" in options:
                fill_in(Path(options["--write-setup"]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_benchmark_that_is_named_exists(page):
    for module in re.findall(r"-m (benchmarks\.\w+)", page.read_text()):
        assert importlib.util.find_spec(module), module


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
