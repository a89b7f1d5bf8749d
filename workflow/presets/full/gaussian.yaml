gaussian:
  validation_sets: 250
  fast: { steps: 1000, batch: 150, learning_rate: 0.05 }
