"""Write Table I from the recipes that are really run."""

from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.settings import TableOne
from proxfold.paper.photothermal.table_one import table_one


def main(task: Task[TableOne]) -> None:
    table_one(dict(task.settings.recipes)).to_csv(task.out / "lbista_table1.csv", index=False)


run(snakemake, TableOne, main)
