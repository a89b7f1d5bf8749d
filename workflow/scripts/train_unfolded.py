"""Train one network of ``proxfold.unfold`` on a user's problem."""

from proxfold.learning.any_operator.network import unfold
from proxfold.paper.history import save_history
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.problems.config import Training
from proxfold.paper.problems.sets import Sets


def main(job: Job, training: Training) -> None:
    sets = Sets.load(job.input.sets)
    network = unfold(sets.matrix, **dict(training.design)).fit(
        sets.draw,
        validation=sets.validation,
        checkpoint=job.checkpoint,
        progress=False,
        **training.model_dump(exclude={"design"}),
    )
    network.save(job.output.model)
    save_history(network.history, job.output.history)


run(snakemake, main)
