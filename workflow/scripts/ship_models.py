"""Replace models that ship in the package by those just trained, and note what made each."""

import hashlib
import json
import shutil
from pathlib import Path

from proxfold.base.files import replacing
from proxfold.paper.jobs.fingerprint import read_record

NOTED = ("commit", "digest", "versions", "python", "device", "cpu_s")

with Path(snakemake.log[0]).open("w") as log:
    params = snakemake.params
    for model, job, shipped in zip(snakemake.input, params.records, params.shipped, strict=True):
        record = read_record(Path(job))
        origin = {"sha256": hashlib.sha256(Path(model).read_bytes()).hexdigest()}
        origin |= {key: record[key] for key in NOTED}
        with replacing(Path(shipped)) as draft:
            shutil.copyfile(model, draft)
        with replacing(Path(shipped).with_suffix(".json")) as draft:
            draft.write_text(f"{json.dumps(origin, indent=2)}\n")
        print(f"{model} -> {shipped}", file=log)
