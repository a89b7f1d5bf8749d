# Trains on this machine's GPUs, one job to a device. With more than one, add `--resources gpu=N`.
resources:
  gpu: 1
set-resources:
  train_gaussian: { gpu: 1 }
  train_lbista: { gpu: 1 }
