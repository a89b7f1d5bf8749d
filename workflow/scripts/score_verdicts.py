"""Inspect random plates as ``proxfold reconstruct`` does, and count the wrong verdicts."""

import pandas as pd

from proxfold.inspection.progress import tracked
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import save_table
from proxfold.paper.verdicts.breaches import BREACHES, ORDINARY
from proxfold.paper.verdicts.config import VerdictsConfig
from proxfold.paper.verdicts.scoring import score_plate, summarise


def main(job: Job, counts: VerdictsConfig, seed: int) -> None:
    sizes = {ORDINARY: counts.ordinary_plates}
    sizes |= dict.fromkeys(counts.breaches or BREACHES, counts.plates_per_breach)
    chosen = [(kind, number) for kind, size in sizes.items() for number in range(size)]
    plates = pd.DataFrame(
        score_plate(kind, number, seed) for kind, number in tracked(chosen, len(chosen), "Plates")
    )
    plates.to_csv(job.output.plates, index=False, float_format="%.3f")
    save_table(summarise(plates), job.output.table, "%.3f")


run(snakemake, main)
