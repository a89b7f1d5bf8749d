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
# Delete this block to train on CPUs.
set-resources:
  train_covnet_case: { gpu: 1 }
  train_covnet_gaussian: { gpu: 1 }
  train_covnet_plates: { gpu: 1 }
  train_denoiser: { gpu: 1 }
  train_gaussian: { gpu: 1 }
  train_lbista: { gpu: 1 }
  train_lefista: { gpu: 1 }
