"""The shipped covariance network, to be trained further for one set-up."""

from typing import Any

from proxfold.inspection.setup import Setup
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.covnet import shipped
from proxfold.photothermal.covnet.recipe import PlateRecipe
from proxfold.photothermal.covnet.specialising import Specialisation
from proxfold.photothermal.covnet.training import PlateCovnet


def specialise(setup: Setup, **options: Any) -> PlateCovnet:
    """Return the shipped network with a recipe for this set-up. Call its ``train`` and ``save``.

    Args:
        setup: Describes the plate and the camera.
        options: Those of ``proxfold train``: ``columns``, ``shots``, ``snr_db``, ``duration_s``,
            ``stripe_mm``, ``steps`` and ``seed``.
    """
    values = setup.model_dump(include={"time_s", "frame_rate_hz"}) | {"plate": setup.plate}
    specialisation = Specialisation.parse(values | options, "train")
    start = ModelFile.load(shipped.SHIPPED_MODEL)
    shape = PlateRecipe.parse(start.settings, start.source).shape
    return PlateCovnet(specialisation.recipe(shape), start)
