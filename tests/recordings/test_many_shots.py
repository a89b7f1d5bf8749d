"""Memory, open files and time must grow with the data, and not with its square."""

import resource

import numpy as np
import pytest
from PIL import Image

from proxfold.recordings import shots as module
from proxfold.recordings.folders import list_input
from proxfold.recordings.layout import Layout
from proxfold.recordings.shots import Shots

IMAGES = np.random.default_rng(0).random((300, 3, 20))


@pytest.fixture
def few_open_files():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, limits[1]))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@pytest.mark.parametrize("axes", ["shot row column", "frame row column"])
def test_there_may_be_more_files_than_can_be_open(tmp_path, few_open_files, axes):
    for number, image in enumerate(IMAGES):
        np.save(tmp_path / f"{number}.npy", image)
    shots = Shots([tmp_path], Layout(axes=axes.split()))
    read = [shot.read(0, shots.shape[0]) for shot in shots]
    np.testing.assert_array_equal(np.concatenate(read), IMAGES)


@pytest.mark.parametrize("place", range(3))
def test_shots_that_share_a_file_are_read_in_blocks(tmp_path, monkeypatch, place):
    np.save(tmp_path / "all.npy", np.moveaxis(IMAGES, 0, place).copy())
    axes, maps, memmap = ["row", "column"], [], np.memmap
    axes.insert(place, "shot")
    monkeypatch.setattr(module, "_BLOCK_PIXELS", 70 * IMAGES[0].size)
    monkeypatch.setattr(np, "memmap", lambda *arguments: maps.append(1) or memmap(*arguments))
    read = [shot.read(0, 1) for shot in Shots([tmp_path / "all.npy"], Layout(axes=axes))]
    np.testing.assert_array_equal(np.concatenate(read), IMAGES)
    assert len(maps) == 5


def test_photographs_beside_the_shots_are_left_out(tmp_path):
    np.save(tmp_path / "all.npy", IMAGES)
    for number in range(3):
        Image.new("RGB", (8, 8)).save(tmp_path / f"{number}.jpg")
    assert list_input([tmp_path]).files == [tmp_path / "all.npy"]
