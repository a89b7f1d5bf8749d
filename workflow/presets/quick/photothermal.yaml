photothermal:
  fast_paths: true
  structured: { fast: { steps: 300, batch: 8, learning_rate: 0.03 }, bands: 2, margin: 1, directions: 24 }
  uniform: { fast: { steps: 800, batch: 8, learning_rate: 0.03 }, bands: 4, directions: 4 }
  specimens: 4
  baselines: { validation_sets: 3, test_sets: 20, specimen_steps: 2000, validation_specimens: 2 }
  shortening: { steps: 0.002, patience: 0.02, batch: 0.02, learning_rate: 30 }
  studies: { bands: 2, margin: 1, directions: 16 }
