import numpy as np
import pytest

from proxfold.base.arrays import read_array
from proxfold.base.errors import InputError


def test_an_array_comes_back(tmp_path):
    np.save(tmp_path / "a.npy", np.eye(3, 2))
    np.testing.assert_array_equal(read_array(tmp_path / "a.npy"), np.eye(3, 2))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data.replace(b"2), }", b"2 ,  "),
        lambda data: data.replace(b"<f8", b"|O "),
        lambda data: data.replace(b"(3, 2), }" + 20 * b" ", b"(3, " + 21 * b"9" + b"), }"),
    ],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, damage):
    path = tmp_path / "a.npy"
    np.save(path, np.eye(3, 2))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"a\.npy: not a \.npy file"):
        read_array(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"a\.npy: No such file"):
        read_array(tmp_path / "a.npy")
