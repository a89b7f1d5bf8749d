"""``proxfold train``."""

from pathlib import Path
from typing import Annotated

import typer


def train(
    setup: Annotated[Path, typer.Option(metavar="FILE", help="The set-up file.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The model to write.")] = Path(
        "model.npz"
    ),
    columns: Annotated[int | None, typer.Option(help="Pixels across the stripes.")] = None,
    shots: Annotated[int | None, typer.Option(help="Shots in a recording.")] = None,
    snr_db: Annotated[
        float | None, typer.Option(help="Signal over noise, as `reconstruct` states it.")
    ] = None,
    duration_s: Annotated[
        float | None, typer.Option(help="Length of a shot's video from the pulse's start.")
    ] = None,
    stripe_mm: Annotated[
        tuple[float, float] | None, typer.Option(help="The narrowest and the widest stripe.")
    ] = None,
    steps: Annotated[int, typer.Option(help="Training steps.")] = 1000,
    seed: Annotated[int, typer.Option(help="Of the random plates.")] = 1,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file that is not one of proxfold's models.")
    ] = False,
) -> None:
    """Adapt the shipped covariance network to one set-up, in a few minutes on a CPU."""
    from proxfold.base.files import require_output
    from proxfold.inspection.setup import Setup
    from proxfold.inspection.specialising import specialise
    from proxfold.learning.model_file import FORMAT
    from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL

    model = specialise(
        Setup.load(setup),
        columns=columns,
        shots=shots,
        snr_db=snr_db,
        duration_s=duration_s,
        stripe_mm=stripe_mm,
        steps=steps,
        seed=seed,
    )
    require_output(out, setup, SHIPPED_MODEL, force=force, kind=FORMAT.name)
    model.train()
    model.save(out)
    typer.echo(
        f"Wrote {out}. Use it with: proxfold reconstruct INPUT --setup {setup} --model {out}"
    )
