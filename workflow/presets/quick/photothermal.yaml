photothermal:
  fast_paths: true
  structured: { fast: { steps: 300, batch: 8, learning_rate: 0.03 }, bands: 2, margin: 1, directions: 24, pixels_per_cell: 5 }
  uniform: { fast: { steps: 800, batch: 8, learning_rate: 0.03 }, bands: 4, directions: 4, pixels_per_cell: 4 }
  specimens: 4
  baselines: { validation_sets: 2, test_sets: 20, specimen_steps: 2000, validation_specimens: 1 }
  shortening: { steps: 0.002, patience: 0.01, batch: 0.02, learning_rate: 30 }
  studies: { bands: 2, margin: 1, directions: 12, pixels_per_cell: 6, tied_gain_limit: 2.5 }
