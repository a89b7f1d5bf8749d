import numpy as np
import pytest

from proxfold.base.errors import InputError
from proxfold.inspection.setup import Setup
from tests.inspection.plates import SMALL


def parsed(**changes):
    return Setup.parse(SMALL.setup() | changes, "setup")


def test_a_material_gives_the_diffusivity_unless_that_is_stated():
    assert parsed(material="Stainless_Steel", diffusivity_mm2_s=None).diffusivity_mm2_s == 4
    assert parsed(material="aluminum", diffusivity_mm2_s=None).has_preset_diffusivity
    assert parsed(material="copper").diffusivity_mm2_s == 16
    assert not parsed(material="S355").has_preset_diffusivity


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"material": "cheese", "diffusivity_mm2_s": None}, "no preset.*mild steel"),
        ({"frame_rate_hz": None}, "frame_rate_hz is missing"),
        ({"time_s": 0.2}, "time_s has no meaning for video"),
        ({"axes": ["shot", "column"]}, "time_s is missing"),
        ({"axes": ["shot", "frame", "row"]}, "axes needs column"),
        ({"axes": ["shot", "frame", "column", "column"]}, "twice"),
        ({"rows": [5, 2]}, "rows: expected"),
        ({"axes": ["frame", "column"], "masks": [{"rows": [0, 1]}]}, "axes has no row"),
        ({"masks": [{}]}, "a mask needs"),
        ({"masks": [{"column": [1, 2]}]}, "did you mean columns"),
    ],
)
def test_a_faulty_key_is_named(changes, words):
    with pytest.raises(InputError, match=words):
        parsed(**changes)


def test_the_file_that_inspect_offers_names_what_is_left_to_fill_in(proxfold, tmp_path):
    np.save(tmp_path / "a.npy", np.ones((9, 2, 20)))
    path = tmp_path / "setup.yaml"
    proxfold("inspect", tmp_path / "a.npy", "--write-setup", path)
    with pytest.raises(InputError, match=r"pixel_mm is missing.*geometry is missing"):
        Setup.load(path)
    text = path.read_text().replace("\n# ", "\n")
    for key, value in SMALL.setup().items():
        text = text.replace(f"{key}:  #", f"{key}: {value}  #").replace(
            f"{key}:\n", f"{key}: {value}\n"
        )
    path.write_text(text)
    assert Setup.load(path).plate == SMALL.plate
