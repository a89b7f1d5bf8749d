import numpy as np
import pytest
import tifffile
from PIL import Image, PngImagePlugin

from proxfold.base.archive import Format
from proxfold.base.errors import InputError
from proxfold.base.files import require_output
from proxfold.base.folders import require_results, writing_results

PIXELS = np.zeros((4, 4), np.uint8)


def write(path, software):
    if path.suffix == ".npz":
        if software == "proxfold":
            Format("sample", 1).save(path, {}, {"values": PIXELS})
        else:
            np.savez(path, header=PIXELS)
    elif path.suffix == ".npy":
        np.save(path, PIXELS)
        path.write_bytes(path.read_bytes() + software.encode())
    elif path.suffix == ".tif":
        tifffile.imwrite(path, PIXELS.astype(float), software=software)
    else:
        text = PngImagePlugin.PngInfo()
        text.add_text("Software", software)
        Image.fromarray(PIXELS).save(path, pnginfo=text, comment=software)
    return path


@pytest.mark.parametrize("name", ["a.npz", "a.npy", "a.tif", "a.png", "a.jpg"])
def test_only_an_earlier_result_is_replaced_without_force(tmp_path, name):
    require_output(write(tmp_path / name, "proxfold"))
    with pytest.raises(InputError, match=r"not marked as an earlier result.*--force"):
        require_output(write(tmp_path / name, "a camera"))
    require_output(tmp_path / name, force=True)


def test_a_read_only_result_or_an_archive_of_another_kind_is_kept(tmp_path):
    file = write(tmp_path / "a.npz", "proxfold")
    require_output(file, kind="sample")
    with pytest.raises(InputError, match="--force"):
        require_output(file, kind="model")
    file.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        require_output(file)


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_input_is_kept_under_any_name_and_despite_force(tmp_path, link):
    file = write(tmp_path / "a.png", "proxfold")
    getattr(tmp_path / "b.png", link)(file)
    with pytest.raises(InputError, match="is an input"):
        require_output(file, None, tmp_path / "b.png", force=True)


def run(folder, names, **options):
    with writing_results(folder, **options) as drafts:
        for name in names:
            (drafts / name).write_text(" ".join(names))


def contents(folder):
    return {file.name: file.read_text() for file in folder.glob("[!.]*")}


def test_a_second_run_replaces_all_of_the_first_and_nothing_else(tmp_path):
    run(tmp_path, "abc")
    (tmp_path / "c").write_text("edited")
    (tmp_path / "notes").write_text("mine")
    run(tmp_path, "ad")
    assert contents(tmp_path) == {"a": "a d", "d": "a d", "c": "edited", "notes": "mine"}


def test_an_edited_result_stops_the_run_and_all_stays_as_it_was(tmp_path):
    run(tmp_path, "ab")
    (tmp_path / "b").write_text("edited")
    with pytest.raises(InputError, match="--force"):
        require_results(tmp_path, "abc", [])
    with pytest.raises(InputError, match="--force"):
        run(tmp_path, "abc")
    assert contents(tmp_path) == {"a": "a b", "b": "edited"}
    assert not list(tmp_path.glob(".*.partial"))
    run(tmp_path, "b", force=True)
    assert contents(tmp_path) == {"b": "b"}


def test_a_result_that_is_now_an_input_is_neither_replaced_nor_removed(tmp_path):
    run(tmp_path, "ab")
    with pytest.raises(InputError, match="is an input"):
        run(tmp_path, "a", inputs=[tmp_path / "a"], force=True)
    run(tmp_path, "b", inputs=[tmp_path / "a"])
    assert contents(tmp_path) == {"a": "a b", "b": "b"}
