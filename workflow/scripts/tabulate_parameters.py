"""Write Table I from the recipes that are really run."""

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.photothermal.table_one import table_one
from proxfold.paper.tables import save_table
from proxfold.photothermal.recipe import Recipe


def main(job: Job, recipes: dict[str, Recipe]) -> None:
    save_table(table_one(recipes), job.output.table)


run(snakemake, main)
