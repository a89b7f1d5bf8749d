# Trains on this machine's GPUs, one job at a time. With N GPUs, add `--resources gpu=N`.
set-resources:
  training: { gpu: 1 } # `training` stands for every rule whose name starts with train_.
