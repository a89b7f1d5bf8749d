"""``proxfold simulate``."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def simulate(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="A new folder for the recording.")
    ] = Path("demo"),
    rows: Annotated[
        int, typer.Option(min=1, max=1024, help="Of the image. Each takes 38 MB; 450 make 17 GB.")
    ] = 8,
    faults: Annotated[
        bool, typer.Option(help="Add drift, faulty pixels and frames, and a marker line.")
    ] = True,
    seed: Annotated[int, typer.Option(min=0, help="Of the laser's patterns and the noise.")] = 0,
) -> None:
    """Write a simulated recording of five pairs of stripes on steel, with its set-up file."""
    from proxfold.inspection.demonstration import Demonstration

    Demonstration(rows=rows, faults=faults, seed=seed).write(out)
    arguments = shlex.join(map(str, [out, "--setup", out / "setup.yaml", "--out", out / "report"]))
    print(f"Wrote a simulated recording to {out}. Next:\n\n  proxfold reconstruct {arguments}")
