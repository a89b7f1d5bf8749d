"""``proxfold init``."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

import proxfold
from proxfold.base.errors import InputError

PARTS = ("Snakefile", "config.yaml", "envs", "profiles", "workflow")


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put it.")]) -> None:
    """Copy the workflow into a folder, where `snakemake` then makes every figure."""
    package = Path(proxfold.__file__).parent
    # A wheel carries the workflow inside the package; in a checkout it lies at the top.
    source = package / "template" if (package / "template").is_dir() else package.parents[1]
    if taken := [name for name in PARTS if (folder / name).exists()]:
        raise InputError(f"{folder} already holds {', '.join(taken)}; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name in PARTS:
        if (source / name).is_dir():
            shutil.copytree(
                source / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(source / name, folder)
    print(f"Wrote the workflow to {folder}. Run `snakemake` there.")
