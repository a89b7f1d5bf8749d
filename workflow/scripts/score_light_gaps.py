"""Score the fit with known light on pairs of stripes, and on their solid twins."""

from proxfold.paper.covnet.study import PATTERN_COLUMNS
from proxfold.paper.covnet.trials import Frames
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.light.config import Study
from proxfold.paper.light.lines import LineStudy


def main(job: Job, study: Study, frames: Frames) -> None:
    table = LineStudy(study, frames).resolution()
    table.to_csv(job.output.scores, index=False)
    common = table.assign(method="known_light")[["method", *PATTERN_COLUMNS]]
    common.to_csv(job.output.resolution, index=False)


run(snakemake, main)
