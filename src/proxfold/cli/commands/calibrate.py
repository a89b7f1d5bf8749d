"""``proxfold calibrate``."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

import typer

from proxfold.inspection.materials import DIFFUSIVITIES_MM2_S

_PRESETS = ", ".join(f"{name} {value:g}" for name, value in DIFFUSIVITIES_MM2_S.items())


def calibrate(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT…", help="Video of one or more reference shots.")
    ],
    setup: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            help="The set-up file. It may leave out the diffusivity, or give a `material` with "
            f"its preset in mm²/s: {_PRESETS}.",
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Fit the diffusivity and the pulse's start, and print them as lines of a set-up file."""
    from proxfold.base.settings import read_yaml
    from proxfold.inspection.calibration import calibrate_plate
    from proxfold.inspection.setup import Setup

    values = read_yaml(setup)
    start = values.get("diffusivity_mm2_s") or DIFFUSIVITIES_MM2_S["mild steel"]
    fit = calibrate_plate(inputs, Setup.parse({**values, "diffusivity_mm2_s": start}, setup))
    if as_json:
        print(json.dumps(dataclasses.asdict(fit), indent=2))
        return
    print(
        f"diffusivity_mm2_s: {fit.diffusivity_mm2_s:.5g}  # ± {fit.diffusivity_ci95_mm2_s:.2g}\n"
        f"pulse_start_s: {fit.pulse_start_s:.5f}  # ± {fit.pulse_start_ci95_s:.2g}\n"
        "# 95% intervals from the noise, for an exact thickness, pixel size and frame rate.\n"
        f"# Beyond the noise, the model misses by {fit.misfit:.1%} of the signal."
    )
    for place in fit.lost_frames:
        print(f"# A frame was lost, and the fit allows for it: {place!r}")
