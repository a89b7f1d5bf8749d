"""``proxfold sense``."""

from pathlib import Path
from typing import Annotated

import typer

from proxfold.base.errors import InputError
from proxfold.base.files import require_output

PATTERNS = "walsh, walsh_cake_cutting, walsh_natural, haar or fourier."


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
        Path | None, typer.Option(metavar="FILE", help="Your own masks, for --rate.")
    ] = None,
    patterns: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"Over the whole image: {PATTERNS}")
    ] = None,
    indices: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Of the patterns, for --rate.")
    ] = None,
    write_masks: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the masks to show (.npy).")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that proxfold did not write.")
    ] = False,
) -> None:
    """Take compressed measurements of an image."""
    from proxfold.compressive import array_files, measurements, pictures

    if rate is None and matrix is None and indices is None:
        raise InputError("give --rate, such as --rate 0.3, or --matrix")
    inputs = [array_files.file_and_name(path)[0] for path in (image, matrix, indices) if path]
    require_output(out, *inputs, force=force, kind=measurements.FORMAT.name)
    if out.suffix.lower() in pictures.SUFFIXES:
        raise InputError(f"{out}: measurements are not an image; end the name in .npz")
    if write_masks:
        if write_masks.suffix.lower() != ".npy" or write_masks.resolve() == out.resolve():
            raise InputError(f"{write_masks}: the masks need a .npy file of their own")
        require_output(write_masks, *inputs, force=force)
    measured = measurements.sense(
        image,
        rate,
        block=block,
        noise=noise,
        seed=seed,
        matrix=array_files.read_numbers(matrix) if matrix else None,
        patterns=patterns,
        indices=array_files.read_numbers(indices, whole=True) if indices else None,
    )
    if write_masks:
        parts, count = measured.device_masks()
        array_files.write_masks(parts, count, write_masks)
        typer.echo(f"{write_masks}: {count} masks")
    measured.save(out)
    channels, blocks, rows = measured.values.shape
    typer.echo(f"{out}: {rows} measurements of each of {channels * blocks} block(s)")
