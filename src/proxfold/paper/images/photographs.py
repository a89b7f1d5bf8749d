"""The openly licensed photographs that come with installed packages, and their split."""

from importlib import metadata
from pathlib import Path

# The distribution and file of each. docs/lefista.md gives their authors and licences.
SOURCES = {
    "ascent": ("pywavelets", "pywt/data/ascent.npz"),
    "astronaut": ("scikit-image", "skimage/data/astronaut.png"),
    "brick": ("scikit-image", "skimage/data/brick.png"),
    "camera": ("scikit-image", "skimage/data/camera.png"),
    "chelsea": ("scikit-image", "skimage/data/chelsea.png"),
    "china": ("scikit-learn", "sklearn/datasets/images/china.jpg"),
    "coffee": ("scikit-image", "skimage/data/coffee.png"),
    "coins": ("scikit-image", "skimage/data/coins.png"),
    "flower": ("scikit-learn", "sklearn/datasets/images/flower.jpg"),
    "grass": ("scikit-image", "skimage/data/grass.png"),
    "gravel": ("scikit-image", "skimage/data/gravel.png"),
    "hopper": ("matplotlib", "matplotlib/mpl-data/sample_data/grace_hopper.jpg"),
    "page": ("scikit-image", "skimage/data/page.png"),
    "retina": ("scikit-image", "skimage/data/retina.jpg"),
    "rocket": ("scikit-image", "skimage/data/rocket.jpg"),
    "text": ("scikit-image", "skimage/data/text.png"),
    "tissue": ("scikit-image", "skimage/data/ihc.png"),
}
TEST = ("camera", "chelsea", "rocket")
VALIDATION = ("coins", "hopper")
UNUSUAL = ("page", "retina")
"""Test scenes that are unlike the others."""
TRAINING = tuple(name for name in SOURCES if name not in TEST + VALIDATION + UNUSUAL)


def photograph_file(name: str) -> Path:
    """Return the installed file of a photograph."""
    distribution, file = SOURCES[name]
    return Path(str(metadata.distribution(distribution).locate_file(file)))
