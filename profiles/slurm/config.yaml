# Submits to Slurm. Memory and minutes come from each rule; small rules run where Snakemake does.
executor: slurm
jobs: 50
local-cores: 2
latency-wait: 60
# A job that is cancelled or runs out of time resumes from its checkpoint.
retries: 2
# sacct, the plugin's default, hangs on a cluster without accounting.
slurm-status-command: squeue
# default-resources: { slurm_account: NAME, slurm_partition: NAME }
# `training` stands for every rule whose name starts with train_. Without GPUs, set gpu to 0.
set-resources:
  training: { gpu: 1 }
