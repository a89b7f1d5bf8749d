"""Train the library's default network for case 1, and score it layer by layer."""

import numpy as np

from proxfold.learning.any_operator.network import unfold
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.history import save_history
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import write_nmse


def main(job: Job, layers: int, steps: int | None) -> None:
    sets = Sets.load(job.input.sets)
    problem = sets.settings.problem

    # The paper's blocks are columns, and the library's lie along the last axis.
    def draw(rng: np.random.Generator, count: int) -> tuple[np.ndarray, np.ndarray]:
        signals, data = problem.draw(sets.matrix, rng, count)
        return data, signals.mT

    network = unfold(sets.matrix.mT, layers, kind="message_passing", block=problem.block_size)
    network.fit(draw, steps=steps, seed=problem.seed, checkpoint=job.checkpoint, progress=False)
    network.save(job.output.model)
    save_history(network.history, job.output.history)
    estimates = network.estimates(sets.draws.data).mT
    errors = sets.score("message_passing", range(1, layers + 1), estimates)
    write_nmse(job.output.scores, sets.settings.name, [errors])


run(snakemake, main)
