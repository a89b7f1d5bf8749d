import pytest

from proxfold.photothermal.physics.plate import Plate


@pytest.fixture(scope="session")
def plate():
    """The paper's plate, with pixels twice as wide."""
    return Plate(
        pixel_mm=0.13, thickness_mm=3, diffusivity_mm2_s=16, pulse_s=0.05, geometry="transmission"
    )
