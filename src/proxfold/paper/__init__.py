"""The experiments behind every figure and table, as jobs that Snakemake runs."""

from proxfold.base.startup import prepare_process

# The Snakefile and every script import this package, and jobs inherit the Snakefile's environment.
prepare_process()
