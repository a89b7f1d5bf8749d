"""Measure and recover a set of images by several methods, and score the results."""

import numpy as np
import pandas as pd

from proxfold.compressive.methods import SHIPPED
from proxfold.paper.images.reading import read_grey
from proxfold.paper.images.scoring import COLUMNS, run_trials
from proxfold.paper.images.trials import Scoring
from proxfold.paper.images.tuning import chosen_settings
from proxfold.paper.jobs.running import Task, run


def main(task: Task[Scoring]) -> None:
    """Write ``scores.csv``, and ``images.npz`` for the figure."""
    settings = task.settings
    if settings.subfolder:
        files = {
            file.stem: file for file in sorted(task.input("images").glob(f"{settings.subfolder}/*"))
        }
    else:
        files = dict(zip(settings.names, task.paths["images"], strict=True))
    images = {name: read_grey(file, settings.crop) for name, file in files.items()}
    sources = {kind: task.input(kind) for kind in SHIPPED if kind in task.paths}
    models = {kind: path / "model.npz" if path.is_dir() else path for kind, path in sources.items()}
    tuned = {}
    if "tuning" in task.paths:
        tuned = chosen_settings(pd.read_csv(task.input("tuning") / "scores.csv"))
    rows, kept = [], {f"original {name}": image for name, image in images.items()}
    for scores, recovered in run_trials(images, settings, models, tuned):
        rows.append(scores)
        if (scores["rate"], scores["purpose"]) == (settings.kept_rate, "table"):
            kept[f"{scores['method']} {scores['image']}"] = recovered
    pd.DataFrame(rows, columns=COLUMNS).to_csv(task.out / "scores.csv", index=False)
    if settings.kept_rate:
        layout = {"rate": np.array(settings.kept_rate), "block": np.array(settings.block)}
        np.savez(task.out / "images.npz", allow_pickle=False, **layout, **kept)


run(snakemake, Scoring, main)
