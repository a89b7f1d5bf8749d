gaussian:
  validation_sets: 250
  fast: { steps: 500, batch: 150, learning_rate: 0.06 }
