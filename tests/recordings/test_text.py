import numpy as np
import pytest

from proxfold.base.errors import InputError
from proxfold.recordings.layout import Layout
from proxfold.recordings.opening import open_recording
from proxfold.recordings.shots import Shots

IMAGE = np.round(np.random.default_rng(0).normal(5, 10, (5, 6)), 2)
IRBIS = (
    "[Settings]\nShotRange=290,000;310,000\nTempUnit=°C\nImageWidth=6\nImageHeight=5\n\n[Data]\n"
)


def table(separator=",", point=".", cell="{}", end="\n", image=IMAGE):
    rows = (separator.join(cell.format(v).replace(".", point) for v in row) for row in image)
    return "".join(row + end for row in rows)


def opened(tmp_path, text, encoding="utf-8"):
    (tmp_path / "frame.csv").write_bytes(text.encode(encoding))
    return open_recording(tmp_path / "frame.csv")


@pytest.mark.parametrize(
    "text",
    [
        table(),
        "\ufeff" + table(end="\r\n"),
        table(end="\r"),
        table(end="\n\n") + ",,,,,\n",
        table(", "),
        table().replace("-", "−"),
        table("  "),
        table(" ", ","),
        table("\t", ","),
        table(";", ",", end=";\n"),
        table(",", ",", cell='"{}"'),
        table(";", cell='"{}"'),
        table(cell="{:E}"),
        "6,5\n" + table(),
        "6;5;;;;\n" + table(";"),
        "Plate 7, shot 12\nEmissivity,0.95\n\na,b,c,d,e,f\n" + table(),
        ",0,1,2,3,4,5\n" + table(image=np.column_stack([np.arange(5), IMAGE])),
        IRBIS + table(";", ",", end=";\n"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, tmp_path):
    np.testing.assert_array_equal(opened(tmp_path, text).read(np.s_[:, :]), IMAGE)


def test_irbis_states_its_unit_in_a_windows_code_page(tmp_path):
    assert opened(tmp_path, IRBIS + table(";", end=";\n"), "cp1252").unit == "°C"


def test_empty_cells_are_pixels_without_a_value(tmp_path):
    values = opened(tmp_path, "1.5,2,3,4\n,,,4\n1,NaN,3,\n").read(np.s_[:, :])
    np.testing.assert_array_equal(np.isnan(values), [[0, 0, 0, 0], [1, 1, 1, 0], [0, 1, 0, 1]])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (table().rsplit(",", 2)[0], "line 5 has 4 cells, not 6"),
        (IRBIS + table(";", image=IMAGE[:4]), "says 6 × 5 pixels, and it holds 6 × 4"),
        ("6,5\n" + table(image=IMAGE[:4]), "says 6 × 5 pixels"),
        (table() + "1,2,#REF!,4,5,6\n", "line 6: '#REF!' is not a number"),
        ("1,234;2,345;7,500\n" * 3, "1,234, whose mark could set off decimals or thousands"),
        ("1,234\t987\t1,002\n" * 3, "decimals or thousands"),
        ("Just a note.\n", "no table of numbers"),
        ("\0\1\2" * 50, "is not text"),
    ],
)
def test_a_table_that_is_unclear_says_why(text, words, tmp_path):
    with pytest.raises(InputError, match=words):
        opened(tmp_path, text)


def test_an_empty_row_is_passed_over_between_shots_and_refused_within_an_image(tmp_path):
    opened(tmp_path, table(image=IMAGE[:2]) + ",,,,,\n" + table(image=IMAGE[2:]))
    shots = Shots([tmp_path / "frame.csv"], Layout(axes=("shot", "column")))
    assert len(shots) == 5
    assert "the first on line 3" in shots.remarks(None)[0]
    with pytest.raises(InputError, match="line 3 is empty, and could be a spacer or a row"):
        Shots([tmp_path / "frame.csv"], Layout(axes=("row", "column")))


def test_the_key_decimal_settles_numbers_that_are_in_doubt(tmp_path):
    (tmp_path / "frame.csv").write_text("1,234;2,345;7,500\n" * 3)
    for decimal, first in (("Point", 1234), ("comma", 1.234)):
        shots = Shots([tmp_path / "frame.csv"], Layout(axes=("shot", "column"), decimal=decimal))
        assert shots[0].read(0, 1)[0, 0, 0] == first
