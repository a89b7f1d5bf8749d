# Trains on this machine's GPUs, one job to a device. With more than one, add `--resources gpu=N`.
resources:
  gpu: 1
set-resources:
  train_covnet_case: { gpu: 1 }
  train_covnet_gaussian: { gpu: 1 }
  train_covnet_plates: { gpu: 1 }
  train_denoiser: { gpu: 1 }
  train_gaussian: { gpu: 1 }
  train_lbista: { gpu: 1 }
  train_lefista: { gpu: 1 }
