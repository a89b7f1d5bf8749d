import tracemalloc

import numpy as np
import pytest

from proxfold.base.archive import Format
from proxfold.base.errors import InputError
from proxfold.base.files import replacing
from proxfold.base.streams import stream

FORMAT = Format("sample", 2)


@pytest.fixture
def path(tmp_path):
    FORMAT.save(tmp_path / "file.bin", {"note": "ä"}, {"values": np.arange(300.0)})
    return tmp_path / "file.bin"


def test_an_archive_opens_as_it_was_saved(path):
    header, arrays = FORMAT.load(path)
    assert header == {"version": 2, "note": "ä"}
    np.testing.assert_array_equal(arrays["values"], np.arange(300.0))


def test_another_format_or_a_later_version_is_refused(path):
    with pytest.raises(InputError, match="is a sample file, not a model file"):
        Format("model", 2).load(path)
    with pytest.raises(InputError, match="version 2"):
        Format("sample", 1).load(path)


def test_a_pickle_is_never_loaded(tmp_path):
    np.savez(tmp_path / "file.npz", header=np.array([{}], object))
    with pytest.raises(InputError, match="not a sample file"):
        FORMAT.load(tmp_path / "file.npz")


def test_a_damaged_archive_is_refused_or_read_whole(path):
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    for place in rng.integers(len(whole), size=200):
        for damaged in (
            whole[:place],
            whole[:place] + bytes([rng.integers(256)]) + whole[place + 1 :],
        ):
            path.write_bytes(damaged)
            try:
                _, arrays = FORMAT.load(path)
            except InputError:
                continue
            assert all(np.array_equal(values, np.arange(300.0)) for values in arrays.values())


def test_a_failed_write_leaves_the_old_file_alone(path):
    def fail():
        with replacing(path) as draft:
            draft.write_text("half")
            raise OSError

    before = path.read_bytes()
    with pytest.raises(OSError):  # noqa: PT011
        fail()
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_streams_repeat_and_differ_by_seed_name_and_index():
    keys = [(1, "test", 0), (2, "test", 0), (1, "training", 0), (1, "test", 1), (1, "test")]
    assert len({stream(*key).random() for key in keys + keys}) == len(keys)


def test_declared_shapes_can_be_refused_before_any_array_is_read(tmp_path):
    header = np.frombuffer(b'{"format": "sample", "version": 2}', np.uint8)
    np.savez_compressed(tmp_path / "file.npz", header=header, values=np.zeros((5000, 4000), "u1"))

    def refuse(header, shapes):
        raise InputError(f"{header} {shapes}")

    tracemalloc.start()
    with pytest.raises(InputError, match=r"'version': 2.*'values': \(5000, 4000\)"):
        FORMAT.load(tmp_path / "file.npz", refuse)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**21
