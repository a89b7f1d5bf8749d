"""``proxfold reconstruct``."""

from pathlib import Path
from typing import Annotated

import typer


def reconstruct(
    thermograms: Annotated[Path, typer.Argument(metavar="INPUT", help="One thermogram per shot.")],
    setup: Annotated[Path, typer.Option(metavar="FILE", help="The set-up file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    method: Annotated[str | None, typer.Option(metavar="NAME", help="The method.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="A trained model.")] = None,
) -> None:
    """Reconstruct a plate's pattern of absorption from its thermograms."""
    import numpy as np
    import pandas as pd

    from proxfold.base.errors import InputError
    from proxfold.base.files import replacing
    from proxfold.inspection.setup import Setup
    from proxfold.photothermal.measurement import Measurement
    from proxfold.photothermal.reconstruct import reconstruct

    settings = Setup.load(setup)
    try:
        values = np.lib.format.open_memmap(thermograms, "r")
    except ValueError:
        raise InputError(f"{thermograms}: not a whole .npy file of numbers") from None
    if values.ndim != len(settings.axes):
        raise InputError(f"{thermograms}: has shape {values.shape}, but axes names two axes")
    values = values if settings.axes[0] == "shot" else values.T
    measurement = Measurement.of_thermograms(values, settings.plate, settings.time_s)
    result = reconstruct(measurement, method, model)
    table = pd.DataFrame({"position_mm": result.positions_mm, "pattern": result.pattern})
    with replacing(out / "pattern.csv") as draft:
        table.to_csv(draft, index=False, float_format="%.6g")
