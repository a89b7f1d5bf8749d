photothermal:
  plate: { pixel_mm: 0.2 }
  layers: 2
  test_sets: 4
  structured: { scene: { shots: 12, defect_pnz: 0.03, line_pnz: 0.05 }, fast: { steps: 4, batch: 2 }, directions: 4 }
  uniform: { scene: { shots: 12, defect_pnz: 0.03 }, fast: { steps: 4, batch: 2 } }
  bista: { steps: 20, specimen_steps: 10 }
  specimen: { columns: 128, pair_starts_mm: [10], gaps_mm: [2], shots_per_position: 4, marker: { position_mm: 13.3 } }
  specimens: 2
  baselines: { validation_sets: 1, test_sets: 2, specimen_steps: 20, validation_specimens: 1 }
  shortening: { steps: 0.0001, patience: 0.002 }
  studies: { tied: [schedule: { refinements: [0.5] }], untied: [] }
