import numpy as np
import pytest

from proxfold.base.errors import InputError
from proxfold.base.tables import parse_table, read_table

RNG = np.random.default_rng(0)
COUNTS = RNG.integers(1000, 16000, (5, 20))
LOCALES = {"point": {}, "comma": {ord(","): ".", ord("."): ","}}


def table(values, separator, form="{}", decimal="point"):
    cells = ([form.format(value).translate(LOCALES[decimal]) for value in row] for row in values)
    return "".join(separator.join(row) + "\n" for row in cells)


@pytest.mark.parametrize("decimal", LOCALES)
@pytest.mark.parametrize("separator", [";", "\t", ","])
@pytest.mark.parametrize("decimals", range(5))
@pytest.mark.parametrize("grouping", ["", ","])
@pytest.mark.parametrize("scale", [1e-4, 1e-2, 0.2, 1, 1e3])
def test_numbers_are_read_rightly_or_refused_until_the_mark_is_given(
    decimal, separator, decimals, grouping, scale
):
    values = (scale * COUNTS).round(decimals)
    form = f"{{:{grouping}.{decimals}f}}"
    text = table(values, separator, f'"{form}"' if separator == "," else form, decimal)
    np.testing.assert_array_equal(parse_table(text, decimal).values, values)
    grouped_by_points = decimal == "comma" and grouping and not decimals and scale == 1
    if grouped_by_points and separator != ";":
        return  # Letter for letter, this is everyday output with three decimals.
    try:
        np.testing.assert_array_equal(parse_table(text).values, values)
    except InputError as error:
        assert "decimals or thousands" in str(error)  # noqa: PT017
        assert decimals == 3 or (grouping and not decimals)


@pytest.mark.parametrize("mark", ["'", "\xa0", "\u202f"])
def test_thousands_may_be_set_off_by_apostrophes_and_fixed_spaces(mark):
    text = table(COUNTS, ";", "{:,}").replace(",", mark)
    np.testing.assert_array_equal(parse_table(text).values, COUNTS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_excel_and_notepad_encode_it(tmp_path, encoding):
    (tmp_path / "a.txt").write_text("Prüfung in °C\n" + table(COUNTS, "\t"), encoding)
    read = read_table(tmp_path / "a.txt")
    assert read.titles == ["Prüfung in °C"]
    np.testing.assert_array_equal(read.values, COUNTS)


def test_columns_of_nan_keep_their_place_and_empty_ones_are_in_doubt():
    values = np.where(np.arange(20) < 4, np.nan, COUNTS)
    np.testing.assert_array_equal(parse_table(table(values, ",")).values, values)
    with pytest.raises(InputError, match="4 empty columns"):
        parse_table(table(values, ",").replace("nan", ""))


def test_a_first_row_with_many_values_missing_is_no_title():
    values = COUNTS.astype(float)
    values[0, 3:] = np.nan
    np.testing.assert_array_equal(parse_table(table(values, ",").replace("nan", "")).values, values)


def test_a_row_of_positions_and_a_column_of_times_are_labels():
    positions = table([0.0325 + 0.065 * np.arange(20)], ",", "{:.2f}")
    np.testing.assert_array_equal(parse_table(positions + table(COUNTS, ",")).values, COUNTS)
    timed = np.column_stack([3 + 0.25 * np.arange(20), COUNTS.T])
    np.testing.assert_array_equal(parse_table(table(timed, ",")).values, COUNTS.T)


def test_one_column_with_decimal_commas_is_not_taken_for_two():
    with pytest.raises(InputError, match="two numbers, or one with a decimal comma"):
        parse_table("1,5\n-2,25\n7\n")
    assert parse_table("1,5\n-2,25\n7\n", "comma").values.tolist() == [[1.5], [-2.25], [7]]
    assert parse_table("on,off\n1,5\n2,25\n").values.tolist() == [[1, 5], [2, 25]]


def test_a_lone_letter_of_utf8_is_not_taken_for_several_of_windows(tmp_path):
    (tmp_path / "a.csv").write_text("1.5,−2.5,3.5\n", "utf-8")
    assert read_table(tmp_path / "a.csv").values.tolist() == [[1.5, -2.5, 3.5]]


def test_a_first_row_in_foreign_digits_is_no_title():
    with pytest.raises(InputError, match="line 1: '１２' is not a number"):
        parse_table("１２\n13\n14\n")
