photothermal:
  fast_paths: true
  structured: { fast: { steps: 1000, batch: 8, learning_rate: 0.03 }, bands: 2, margin: 1, directions: 32, pixels_per_cell: 3 }
  uniform:
    fast: { steps: 2000, batch: 8, learning_rate: 0.02 }
    bands: 6
    directions: 6
    networks: # The rest of the authors' released networks
      - { kind: lbfista, tied: true }
      - { kind: lbfista, tied: false }
      - { kind: elastic_net, tied: true }
      - { kind: elastic_net, tied: false, effort: 2 }
      - { kind: fast_elastic_net, tied: false, layers: 20, effort: 1.25 }
  specimens: 20
  baselines: { validation_sets: 8, test_sets: 250, specimen_steps: 3000, validation_specimens: 4 }
  shortening: { steps: 0.003, patience: 0.02, batch: 0.04, learning_rate: 25 }
  studies: { bands: 2, margin: 1, directions: 16, pixels_per_cell: 5, tied_gain_limit: 2.5 }
