"""``proxfold sense``."""

from pathlib import Path
from typing import Annotated

import typer

from proxfold.base.errors import InputError
from proxfold.base.files import require_output


def sense(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="A PNG, TIFF or JPEG file.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The measurements file to write.")],
    rate: Annotated[
        float | None, typer.Option(metavar="R", help="Measurements for each pixel, up to 1.")
    ] = None,
    block: Annotated[
        int | None, typer.Option(metavar="SIDE", help="Of a block: 2 to 64.", show_default="64")
    ] = None,
    noise: Annotated[
        float, typer.Option(metavar="SIGMA", help="Of added Gaussian noise, with white at 1.")
    ] = 0.0,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the matrix and the noise.")] = 0,
    matrix: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own matrix (.npy), for --rate.")
    ] = None,
) -> None:
    """Take compressed measurements of an image, block by block."""
    from proxfold.base.arrays import read_array
    from proxfold.compressive import measurements, pictures

    if rate is None and matrix is None:
        raise InputError("give --rate, such as --rate 0.3, or --matrix")
    require_output(out, image, matrix)
    if out.suffix.lower() in pictures.SUFFIXES:
        raise InputError(f"{out}: measurements are not an image; end the name in .npz")
    own = read_array(matrix) if matrix else None
    measured = measurements.sense(image, rate, block=block, noise=noise, seed=seed, matrix=own)
    measured.save(out)
    channels, blocks, rows = measured.values.shape
    typer.echo(f"{out}: {rows} measurements of each of {channels * blocks} block(s)")
