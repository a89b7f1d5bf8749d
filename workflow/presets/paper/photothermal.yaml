# Table I and Algorithm 4 to the letter: every mode, every shot, every step.
photothermal:
  fast_paths: false
  structured: { fast: null, bands: null, directions: null }
  uniform: { fast: null, bands: null, directions: null }
  specimens: 20
  baselines: { validation_sets: 10, test_sets: 250, specimen_steps: 3000, validation_specimens: 4 }
  shortening: {}
  studies: { bands: null, directions: null }
