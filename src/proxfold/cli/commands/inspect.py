"""``proxfold inspect``."""

import dataclasses
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proxfold.base.errors import InputError

if TYPE_CHECKING:
    from proxfold.recordings.summary import Summary


def inspect(
    recording: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A camera's file, or a folder of them.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    variable: Annotated[
        str | None, typer.Option(help="The array to read from a MATLAB, HDF5 or .npz file.")
    ] = None,
    axes: Annotated[
        str | None, typer.Option(help="The order of the axes, such as row,column,frame.")
    ] = None,
    decimal: Annotated[
        str | None, typer.Option(help="point or comma, for text whose numbers are all like 1,234.")
    ] = None,
    write_setup: Annotated[
        Path | None, typer.Option(help="Write a set-up file to start from.")
    ] = None,
) -> None:
    """Show what a recording holds, and offer a set-up file for it."""
    from proxfold.base.files import replacing, require_folder
    from proxfold.recordings.setup_template import setup_template
    from proxfold.recordings.summary import summarise

    if write_setup:
        if write_setup.exists():
            raise InputError(f"{write_setup}: exists already, and is not overwritten")
        require_folder(write_setup.parent)
    order = tuple(re.findall(r"\w+", axes)) if axes else None
    summary = summarise(recording, variable, order, decimal)
    template = setup_template(summary)
    if write_setup:
        with replacing(write_setup) as draft:
            draft.write_text(template, encoding="utf-8")
    if as_json:
        print(json.dumps({**dataclasses.asdict(summary), "setup": template}, indent=2))
        return
    for label, value in _rows(summary):
        print(f"{label:<12}{value}")
    if write_setup:
        print(f"\nWrote {write_setup}. Fill in its empty values.")
    else:
        print(f"\nA set-up file to start from (--write-setup FILE saves it):\n\n{template}", end="")


def _rows(summary: Summary) -> list[tuple[str, str]]:
    values = "no finite values"
    if summary.mean is not None:
        values = f"{summary.min:.6g} to {summary.max:.6g}, mean {summary.mean:.6g}"
    if summary.sampled_frames < summary.frames * summary.shots:
        values += f", in {summary.sampled_frames} frame(s) from the start of the first shot"
    stated = summary.header_rate_hz or summary.stamped_rate_hz
    open_rate = "ambiguous" if stated else "not stored"
    return [
        ("Format", summary.format + (f", variable {summary.variable}" if summary.variable else "")),
        ("Files", f"{summary.files} of shape {' × '.join(map(str, summary.shape))}"),
        ("Axes", ", ".join(summary.axes)),
        ("Shots", f"{summary.shots}, each of {summary.frames} frame(s)"),
        ("Image", f"{summary.width} wide, {summary.height} high"),
        ("Unit", summary.unit or "not stored"),
        ("Values", values),
        ("Frame rate", f"{summary.frame_rate_hz:.6g} Hz" if summary.frame_rate_hz else open_rate),
        *(("Problem", problem) for problem in summary.problems),
        *([] if summary.problems else [("Problems", "none found")]),
    ]
