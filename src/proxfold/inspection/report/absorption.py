"""Measured absorption as a table along the plate, and in two dimensions as images."""

from pathlib import Path

import numpy as np
import pandas as pd
import tifffile

from proxfold.base.authorship import SOFTWARE
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.tables import write_table
from proxfold.inspection.surface import Absorption

ABSORPTION_FILES = ("absorption.csv", "absorption.tif", "absorption_interval.tif")


def write_absorption(inspection: Inspection, folder: Path) -> None:
    """Write the files, if the method has measured the absorption."""
    if (absorption := inspection.findings.absorption) is None:
        return
    table, image, interval = (folder / name for name in ABSORPTION_FILES)
    value, low, high = profile(absorption)
    positions_mm = (
        inspection.findings.span_mm[0] + (np.arange(len(value)) + 0.5) * inspection.setup.pixel_mm
    )
    columns = {"absorption": value, "absorption_low": low, "absorption_high": high}
    write_table(pd.DataFrame({"position_mm": positions_mm, **columns}), table)
    if len(absorption.value) > 1:
        _write_image(image, absorption.value, inspection)
        _write_image(interval, np.stack([absorption.low, absorption.high]), inspection)


def profile(absorption: Absorption, rows: slice = np.s_[:]) -> list[np.ndarray]:
    """Return the value and its two bounds at each position, as means over some rows."""
    maps = (absorption.value, absorption.low, absorption.high)
    return [mean_of_known(values[rows]) for values in maps]


def mean_of_known(values: np.ndarray) -> np.ndarray:
    """Return the mean over the rows that are not NaN, or NaN where there is none."""
    return pd.DataFrame(values).mean().to_numpy()


def _write_image(path: Path, values: np.ndarray, inspection: Inspection) -> None:
    """Write (..., rows, positions) pixel for pixel on the camera's image, with NaN around it."""
    setup = inspection.setup
    image = np.full((*values.shape[:-2], *inspection.shots.image_shape), np.nan, np.float32)
    top, left = setup.origin(setup.along), setup.origin(setup.across)
    image[..., top : top + values.shape[-2], left : left + values.shape[-1]] = values
    tifffile.imwrite(
        path,
        image if setup.stripes == "vertical" else image.swapaxes(-1, -2),
        photometric="minisblack",
        resolution=(10 / setup.pixel_mm,) * 2,
        resolutionunit="centimeter",
        software=SOFTWARE,
    )
