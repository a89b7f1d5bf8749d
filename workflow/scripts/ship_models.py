"""Replace models that ship in the package by those just trained."""

import shutil
from pathlib import Path

from proxfold.base.files import replacing

with Path(snakemake.log[0]).open("w") as log:
    for model, shipped in zip(snakemake.input.models, snakemake.params.shipped, strict=True):
        with replacing(Path(shipped)) as draft:
            shutil.copyfile(model, draft)
        print(f"{model} -> {shipped}", file=log)
