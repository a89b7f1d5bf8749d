"""What Snakemake lacks: a fingerprint of each job, checkpoints, and the choice of a device."""
