"""``proxfold recover``."""

import re
import zipfile
from pathlib import Path
from typing import Annotated

import typer

from proxfold.base.errors import InputError
from proxfold.base.files import require_output

_METHODS = "ampnet, ampnet_fast, lefista, linear_mmse, sara, bcs_spl_dwt or bcs_spl_ddwt."


def _hardware(metavar: str, text: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Your own hardware")


def recover(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The measurements.")],
    out: Annotated[Path, typer.Option(metavar="IMAGE", help="A PNG, TIFF or JPEG file to write.")],
    method: Annotated[str, typer.Option(metavar="NAME", help=_METHODS)] = "ampnet",
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A trained model, for the package's.")
    ] = None,
    matrix: Annotated[
        Path | None, _hardware("FILE", "A (.npy). FILE is then a .npy with a row for each block.")
    ] = None,
    size: Annotated[str | None, _hardware("WIDTHxHEIGHT", "Of the image, in pixels.")] = None,
    white: Annotated[float | None, _hardware("VALUE", "The pixel value of white.")] = None,
    noise: Annotated[float | None, _hardware("SIGMA", "Of the noise, in FILE's unit.")] = None,
) -> None:
    """Recover an image from its compressed measurements."""
    from proxfold.base.arrays import read_array
    from proxfold.compressive import pictures, recovery
    from proxfold.compressive.measurements import Measurements

    require_output(out, file, matrix, model)
    if matrix:
        sides = re.fullmatch(r"(\d{1,9})\s*[xX×]\s*(\d{1,9})", size or "")
        if not sides or white is None:
            raise InputError(
                "--matrix needs --size and --white, such as --size 640x480 --white 255"
            )
        shape = (int(sides[2]), int(sides[1]))
        measured = Measurements.from_hardware(
            read_array(file), read_array(matrix), shape, white=white, noise=noise or 0.0
        )
    elif file.suffix == ".npy" and not zipfile.is_zipfile(file):
        raise InputError(f"{file}: plain measurements need --matrix, --size and --white")
    elif (size, white, noise) != (None, None, None):
        raise InputError("--size, --white and --noise go with --matrix; FILE holds its own")
    else:
        measured = Measurements.load(file)
    pictures.check_writable(out, measured.layout.shape, measured.layout.dtype)
    pictures.write_picture(recovery.recover(measured, method, model=model), out)
    typer.echo(f"{out}: {measured.layout.shape[1]} × {measured.layout.shape[0]} pixels by {method}")
