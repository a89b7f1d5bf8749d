"""Time BISTA and tied LBISTA on one data set of case 1, at each block size."""

from proxfold.core.classical import Classical
from proxfold.paper.gaussian.timing import reconstruction_times
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import save_table


def main(job: Job, bista: Classical) -> None:
    save_table(reconstruction_times(bista, job.input.models), job.output.times, float_format="%.3g")


run(snakemake, main)
