gaussian:
  validation_sets: 250
  fast: null
