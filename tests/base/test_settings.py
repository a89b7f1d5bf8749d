import pytest
from pydantic import PositiveFloat

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings, merged, read_yaml


class Inner(Settings):
    width_mm: PositiveFloat
    lit: bool = False


class Outer(Settings):
    inner: Inner


def test_numbers_and_truth_values_that_arrive_as_text_are_coerced():
    parsed = Outer.parse({"inner": {"width_mm": "1e-3", "lit": "False"}}, "here")
    assert parsed == Outer(inner=Inner(width_mm=0.001))


@pytest.mark.parametrize(
    ("inner", "message"),
    [
        ({"widht_mm": 1}, "here: inner: unknown key 'widht_mm' (did you mean width_mm?)"),
        ({}, "here: inner.width_mm is missing"),
        ({"width_mm": 0}, "here: inner.width_mm: input should be greater than 0, got 0"),
        (
            {"width_mm": float("inf")},
            "here: inner.width_mm: input should be a finite number, got inf",
        ),
        ({"width_mm": True}, "here: inner: width_mm cannot be true"),
    ],
)
def test_a_fault_is_named_in_one_line(inner, message):
    with pytest.raises(InputError) as caught:
        Outer.parse({"inner": inner}, "here")
    assert str(caught.value) == message


def test_mappings_merge_and_lists_are_replaced():
    assert merged({"a": {"b": 1, "c": [1, 2]}}, {"a": {"c": [3]}}) == {"a": {"b": 1, "c": [3]}}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a: 1\na: 2", "line 2: a is given twice"),
        ("a: [1", "line 1"),
        ("just words", "key: value"),
        ("a: !!python/object/apply:os.getcwd []", "constructor"),
    ],
)
def test_faulty_yaml_is_refused(tmp_path, text, words):
    (tmp_path / "file.yaml").write_text(text)
    with pytest.raises(InputError, match=words):
        read_yaml(tmp_path / "file.yaml")


class Sheet(Settings):
    title: str | None = None
    span: tuple[int, int] | None = None
    width_mm: float | None = None


def loaded(tmp_path, text, encoding="utf-8"):
    (tmp_path / "file.yaml").write_text(text, encoding)
    return Sheet.parse(read_yaml(tmp_path / "file.yaml"), "here")


@pytest.mark.parametrize("title", ["0123", "1.10", "4711-22-33", "no", "12:30", "C#7"])
def test_a_title_stays_as_it_was_typed(tmp_path, title):
    assert loaded(tmp_path, f"title: {title}  # of the report\n").title == title


def test_numbers_are_decimal_whatever_they_start_with(tmp_path):
    sheet = loaded(tmp_path, "span: [0620, 0625]\nwidth_mm: 010 #wide\ntitle: #none\n")
    assert sheet == Sheet(span=(620, 625), width_mm=10)
    with pytest.raises(InputError, match="width_mm: input should be a valid number"):
        loaded(tmp_path, "width_mm: 1:30")


@pytest.mark.parametrize("title", ["Plate #7", "Plate #A7", "Plate # 7", "#7", "4711 #2 left"])
def test_text_that_a_comment_would_cut_must_be_quoted(tmp_path, title):
    with pytest.raises(InputError, match=r"title would end at its #.*quotes"):
        loaded(tmp_path, f"title: {title}\n")
    assert loaded(tmp_path, f"title: '{title}' #7\n").title == title


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_yaml_is_read_as_editors_encode_it(tmp_path, encoding):
    assert loaded(tmp_path, "title: Prüfung  # at 20 °C\n", encoding).title == "Prüfung"
