import json
import subprocess
import sys

import numpy as np
import pytest
import yaml

from tests.recordings import writers

VIDEO = np.random.default_rng(0).integers(5000, 5100, (12, 20, 30), dtype=np.uint16)


def test_a_folder_is_described_with_its_faults_and_a_set_up(tmp_path, proxfold):
    video = VIDEO.copy()
    video[:, 3, 4], video[5] = 5050, video[4]
    for number in (1, 2, 3):
        writers.ptw(tmp_path / f"{number}.ptw", video)
    summary = json.loads(proxfold("inspect", tmp_path, "--json").stdout)
    assert [summary[key] for key in ("shots", "frames", "height", "width")] == [3, 12, 20, 30]
    assert summary["mean"] == pytest.approx(video.mean())
    assert summary["problems"] == ["Found dead pixels: 1.", "Found frozen frames: 1."]
    setup = yaml.safe_load(summary["setup"])
    assert (setup["axes"], setup["frame_rate_hz"]) == (["shot", "frame", "row", "column"], 100)
    assert setup["thickness_mm"] is None


def test_axes_that_are_not_stored_are_flagged_until_given(tmp_path, proxfold):
    np.save(tmp_path / "a.npy", VIDEO)
    assert "Set axes if they are not [frame, row" in proxfold("inspect", tmp_path / "a.npy").stdout
    shown = proxfold("inspect", tmp_path / "a.npy", "--axes", "row,column,frame").stdout
    assert "Set axes" not in shown
    assert "20 wide, 12 high" in shown


def test_a_set_up_file_is_never_overwritten(tmp_path, proxfold):
    np.save(tmp_path / "a.npy", VIDEO)
    command = ("inspect", tmp_path / "a.npy", "--write-setup", tmp_path / "setup.yaml")
    assert proxfold(*command).returncode == 0
    (tmp_path / "setup.yaml").write_text("mine")
    assert "is not overwritten" in proxfold(*command).stderr
    assert (tmp_path / "setup.yaml").read_text() == "mine"


def test_no_slow_library_is_loaded(tmp_path):
    np.save(tmp_path / "a.npy", VIDEO)
    script = (
        "import sys; from proxfold.cli.main import app; app(sys.argv[1:], standalone_mode=False); "
        "assert not {'keras', 'matplotlib', 'pandas', 'scipy', 'h5py'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, "inspect", tmp_path / "a.npy"], check=True)
