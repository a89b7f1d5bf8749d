"""``proxfold reconstruct``."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

# Set apart from 1, which is for input that cannot be used, and 2, for a mistyped command.
NO_RESULT = 3
_METHODS = (
    "covnet, or known_light if the set-up has `light`, is the default, and makes calls. "
    "bista, fista, nonneg_fista and elastic_net do not."
)


def reconstruct(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT…",
            help="Video or thermograms: one file, a file for each shot, or a folder of files or "
            "of folders of frames.",
        ),
    ],
    setup: Annotated[Path, typer.Option(metavar="FILE", help="The set-up file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    method: Annotated[str | None, typer.Option(metavar="NAME", help=_METHODS)] = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="A trained model.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that proxfold did not write.")
    ] = False,
) -> None:
    """Find a plate's defects and inner flaws, and write their tables and a report.

    Ends with status 3 if less than a tenth of the plate was inspected; the report says why.
    """
    from proxfold.inspection.setup import Setup

    settings = Setup.load(setup)

    from proxfold.inspection.inspection import inspect_plate
    from proxfold.inspection.report.writing import require_writable, write_results

    require_writable(out, inputs, settings, [setup, model], force)
    inspection = inspect_plate(inputs, settings, method, model)
    write_results(inspection, out, force)
    findings = inspection.findings
    if findings.reason:
        named = f"--setup {shlex.quote(str(setup))}"
        typer.echo(findings.reason.replace("--setup FILE", named), err=findings.withheld)
    typer.echo(f"{findings.verdict} See {out / 'report.html'}")
    if findings.withheld:
        raise typer.Exit(NO_RESULT)
