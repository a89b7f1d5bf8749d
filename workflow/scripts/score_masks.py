"""Score the default and its rivals on ordered masks, sparse scenes and photon noise."""

import pandas as pd

from proxfold.paper.images.masks import photon_scores, scene_scores, walsh_scores
from proxfold.paper.images.reading import read_grey
from proxfold.paper.images.tables import masks_table, rounded
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import save_table


def main(job: Job, seed: int) -> None:
    set11 = [read_grey(file) for file in sorted(job.input.images.glob("Set11/*"))]
    scores = pd.DataFrame([*walsh_scores(set11, seed), *scene_scores(seed), *photon_scores(seed)])
    save_table(rounded(masks_table(scores)), job.output.table)


run(snakemake, main)
