"""``proxfold simulate``."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from proxfold.base.errors import InputError

_LIGHTS = (
    "unknown: the paper's scan over five pairs of stripes. scan: closer pairs, with the scan "
    "described in the set-up. patterns: discs and bars in two dimensions, under a projector."
)


class Light(StrEnum):
    """What the set-up says about the light."""

    UNKNOWN = "unknown"
    SCAN = "scan"
    PATTERNS = "patterns"


def simulate(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="A folder of its own for the recording.")
    ] = Path("demo"),
    light: Annotated[Light, typer.Option(case_sensitive=False, help=_LIGHTS)] = Light.UNKNOWN,
    rows: Annotated[
        int | None,
        typer.Option(
            min=1, max=1024, show_default="8", help="Of a scan. Each takes 38 MB; 450 make 17 GB."
        ),
    ] = None,
    faults: Annotated[
        bool, typer.Option(help="Add drift, faulty pixels and frames, and to a scan a marker line.")
    ] = True,
    seed: Annotated[int, typer.Option(min=0, help="Of the light's patterns and the noise.")] = 0,
    force: Annotated[
        bool, typer.Option("--force", help="Write among, and replace, files that are not ours.")
    ] = False,
) -> None:
    """Write a simulated recording of a steel plate, with its set-up file."""
    from proxfold.inspection.demonstration import Demonstration
    from proxfold.inspection.light.demonstrations import PatternDemonstration, ScanDemonstration

    if rows and light is Light.PATTERNS:
        raise InputError("--rows has no meaning with --light patterns, whose image is square")
    kinds = {Light.SCAN: ScanDemonstration, Light.PATTERNS: PatternDemonstration}
    options: dict[str, Any] = {"rows": rows} if rows else {}
    kinds.get(light, Demonstration)(faults=faults, seed=seed, **options).write(out, force)
    arguments = shlex.join(map(str, [out, "--setup", out / "setup.yaml", "--out", out / "report"]))
    print(f"Wrote a simulated recording to {out}. Next:\n\n  proxfold reconstruct {arguments}")
