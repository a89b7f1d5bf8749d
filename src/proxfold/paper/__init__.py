"""The experiments behind every figure and table, as jobs that Snakemake runs."""

import gc

# Each job is a short process of its own. Collecting less often imports TensorFlow a quarter faster.
gc.set_threshold(200_000)
