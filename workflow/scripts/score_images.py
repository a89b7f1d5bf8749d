"""Measure and recover a set of images by several methods, and score the results."""

import numpy as np
import pandas as pd

from proxfold.compressive.methods import SHIPPED
from proxfold.paper.images.reading import read_grey
from proxfold.paper.images.scoring import COLUMNS, run_trials
from proxfold.paper.images.trials import Scoring
from proxfold.paper.images.tuning import chosen_settings
from proxfold.paper.jobs.running import Job, run


def main(job: Job, scoring: Scoring) -> None:
    """Tuning has no earlier tuning to read, and keeps no recovered images."""
    if scoring.subfolder:
        found = sorted(job.input.images.glob(f"{scoring.subfolder}/*"))
        files = {file.stem: file for file in found}
    else:
        files = dict(zip(scoring.names, job.input.images, strict=True))
    images = {name: read_grey(file, scoring.crop) for name, file in files.items()}
    models = {kind: path for kind, path in vars(job.input).items() if kind in SHIPPED}
    tuning = getattr(job.input, "tuning", None)
    tuned = chosen_settings(pd.read_csv(tuning)) if tuning else {}
    rows, kept = [], {}
    for scores, recovered in run_trials(images, scoring, models, tuned):
        rows.append(scores)
        if (scores["rate"], scores["purpose"]) == (scoring.kept_rate, "table"):
            kept[f"{scores['method']} {scores['image']}"] = recovered
    pd.DataFrame(rows, columns=COLUMNS).to_csv(job.output.scores, index=False)
    if kept:
        kept |= {f"original {name}": image for name, image in images.items()}
        kept |= {"rate": np.array(scoring.kept_rate), "block": np.array(scoring.block)}
    if hasattr(job.output, "recovered"):
        np.savez(job.output.recovered, allow_pickle=False, **kept)


run(snakemake, main)
