"""Recover the scans of two real cameras by every method, and score the results."""

import numpy as np
import pandas as pd

from proxfold.paper.images.real_cameras import score_reconnet, score_spirit
from proxfold.paper.images.tables import rounded, with_gains
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import save_table


def main(job: Job, seed: int) -> None:
    """Only SPIRIT's images are kept, since the rights to the others are unclear."""
    (_, reference), *spirit = score_spirit(job.input.scans, seed)
    rows = [row for row, _ in spirit]
    rows += score_reconnet(job.input.scans, job.input.images / "Set11")
    table = with_gains(pd.DataFrame(rows), ["scene", "masks", "rate"])
    save_table(rounded(table), job.output.table)
    kept = {"{masks} {rate} {method}".format(**row): image for row, image in spirit}
    np.savez(job.output.recovered, allow_pickle=False, reference=reference, **kept)


run(snakemake, main)
