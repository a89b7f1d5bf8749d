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
