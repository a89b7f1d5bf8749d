"""``proxfold recover``."""

import re
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proxfold.base.errors import InputError
from proxfold.base.files import require_output
from proxfold.cli.commands.sense import PATTERNS

if TYPE_CHECKING:
    from proxfold.compressive.recovery import Recovery

_METHODS = (
    "auto, ampnet, ampnet_fast, tv, l1, lefista, linear_mmse, sara, bcs_spl_dwt or bcs_spl_ddwt."
)


def _hardware(metavar: str, text: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Your own hardware")


def recover(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The measurements.")],
    out: Annotated[
        Path, typer.Option(metavar="IMAGE", help="A .npy, TIFF, PNG or JPEG file to write.")
    ],
    method: Annotated[str, typer.Option(metavar="NAME", help=_METHODS)] = "auto",
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A trained model, for the package's.")
    ] = None,
    floats: Annotated[
        bool, typer.Option("--float", help="Write a TIFF in floating point, unclipped.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file that proxfold did not write.")
    ] = False,
    matrix: Annotated[
        Path | None, _hardware("FILE", "The masks. This and FILE are then .npy, .mat or .csv.")
    ] = None,
    patterns: Annotated[str | None, _hardware("NAME", f"For --matrix: {PATTERNS}")] = None,
    indices: Annotated[Path | None, _hardware("FILE", "Of the patterns, if not the first.")] = None,
    form: Annotated[
        str | None, _hardware("NAME", "Of the patterns: signed, binary, pairs.")
    ] = None,
    size: Annotated[str | None, _hardware("WIDTHxHEIGHT", "Of the image, in pixels.")] = None,
    white: Annotated[float | None, _hardware("VALUE", "The pixel value of white.")] = None,
    noise: Annotated[float | None, _hardware("SIGMA", "Of the noise, in FILE's unit.")] = None,
    offset: Annotated[float | None, _hardware("VALUE", "A constant in FILE's values.")] = None,
) -> None:
    """Recover an image from its compressed measurements."""
    from proxfold.compressive import array_files, pictures
    from proxfold.compressive.measurements import Measurements
    from proxfold.compressive.recovery import recover_in_full

    inputs = [array_files.file_and_name(path)[0] for path in (file, matrix, indices, model) if path]
    require_output(out, *inputs, force=force)
    if floats and not pictures.holds_floats(out):
        raise InputError(f"{out}: cannot hold floating point; use .tif or .npy")
    if matrix or patterns:
        measured = Measurements.from_hardware(
            array_files.read_numbers(file),
            array_files.read_numbers(matrix) if matrix else None,
            _shape(size) if size else None,
            patterns=patterns,
            indices=array_files.read_numbers(indices, whole=True) if indices else None,
            form=form,
            white=white,
            noise=noise,
            offset=offset,
        )
    elif inputs[0].suffix.lower() in array_files.SUFFIXES and not zipfile.is_zipfile(inputs[0]):
        raise InputError(f"{file}: plain measurements need --matrix, or --patterns and --size")
    elif any(given is not None for given in (indices, form, size, white, noise, offset)):
        raise InputError("options for hardware go with --matrix or --patterns; FILE has its own")
    else:
        measured = Measurements.load(file)
    layout = measured.layout
    pictures.check_writable(out, layout.shape, layout.dtype)
    found = recover_in_full(measured, method, model=model)
    floats |= out.suffix.lower() == ".npy" or (layout.white is None and pictures.holds_floats(out))
    if floats:
        pictures.write_values(found.image, out, measured.appearance)
    else:
        pictures.write_picture(found.pixels(), out, measured.appearance)
    typer.echo(f"{out}: {_summary(found, shows_white=not floats)}")


def _shape(size: str) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*([1-9]\d{0,8})\s*[xX×]\s*([1-9]\d{0,8})\s*", size)
    if not sides:
        raise InputError(f"--size must be a width and a height, such as 640x480, got {size!r}")
    return int(sides[2]), int(sides[1])


def _summary(found: Recovery, shows_white: bool) -> str:
    layout = found.layout
    channels = f" in {layout.channels} channels" if layout.channels > 1 else ""
    facts = [f"noise {found.noise:.3g} ({'estimated' if layout.noise is None else 'stated'})"]
    facts.append(f"residual {found.residual:.3g}")
    if layout.offset is None and found.offset:
        facts.append(f"offset {found.offset:.4g} (estimated)")
    if layout.white is None and shows_white:
        facts.append(f"white {found.white:.4g} (the brightest pixel)")
    if layout.patterns and not layout.simulated:
        facts.append(f"form {layout.form}")
    size = f"{layout.shape[1]} × {layout.shape[0]} pixels{channels}"
    return f"{size} by {found.method}\n{', '.join(facts)}"
