import pytest

from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.problem import Problem


@pytest.fixture(scope="session")
def plate():
    """The paper's plate."""
    return Plate(
        pixel_mm=0.065, thickness_mm=3, diffusivity_mm2_s=16, pulse_s=0.05, geometry="transmission"
    )


@pytest.fixture(scope="session")
def structured(plate):
    """Table I."""
    scene = {
        "shots": 150,
        "defect_width_mm": 1,
        "defect_pnz": 0.01,
        "line_width_mm": 0.8,
        "snr_db": 8,
    }
    return Problem(plate=plate, columns=1280, times_s=[0.165], scene=scene)


@pytest.fixture(scope="session")
def small(structured):
    """The same on a strip of odd width, with more shots than modes."""
    return structured.changed({"columns": 201, "scene": {"shots": 40, "defect_pnz": 0.02}})
