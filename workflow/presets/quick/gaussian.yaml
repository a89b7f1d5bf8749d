gaussian:
  validation_sets: 100
  fast: { steps: 150, batch: 64, learning_rate: 0.08 }
  message_passing_steps: 200
