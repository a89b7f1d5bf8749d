"""Judge the paper's claims on case 1."""

from proxfold.base.settings import Settings
from proxfold.paper.claims import write_claims
from proxfold.paper.gaussian.claims import gain_claims, nmse_claims, speed_claim
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import read_all


def main(task: Task[Settings]) -> None:
    scores = task.paths["scores"]
    claims = [
        *nmse_claims(read_all(scores, "sets"), read_all(scores, "curves")),
        speed_claim(read_all(task.paths["times"], "times")),
        *gain_claims(read_all(task.paths["gain"], "untied_gain")),
    ]
    write_claims(claims, task.out)


run(snakemake, Settings, main)
