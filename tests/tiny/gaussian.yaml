gaussian:
  blocks: 8
  block_size: 4
  measurements: 16
  pnz: 0.2
  compared_block_sizes: [4]
  layers: 2
  bista_steps: 200
  test_sets: 12
  validation_sets: 4
  shown_batch: 6
  fast: { steps: 10, batch: 8 }
  message_passing_steps: 10
