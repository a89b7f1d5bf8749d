import pytest

from proxfold.paper.images.photographs import photograph_file
from proxfold.paper.images.reading import read_grey


@pytest.fixture(scope="session")
def photograph():
    """96 × 96 pixels of a photograph that no model was trained on."""
    return read_grey(photograph_file("camera"))[100:196, 200:296]
