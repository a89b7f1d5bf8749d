covnet:
  gaussian: { steps: 150, batch: 16, learning_rate: 0.03 }
  uniform: { layers: 8, phases: [{ steps: 3500, batch: 8, learning_rate: 0.008, width: 14 }] }
  structured:
    layers: 7
    phases:
      - { steps: 6000, batch: 8, learning_rate: 0.009, width: 7 }
      - { steps: 800, batch: 8, learning_rate: 0.002, width: 18 }
  plates: 200
  sound_plates: 200
  rivals:
    plates: 100
    tuning:
      thresholds: { bista: [3, 30, 100, 300, 1000, 3000], nonneg_fista: [0.1, 0.3, 1, 3, 10] }
      validation_plates: 3
    lbista: { steps: 500, batch: 8, learning_rate: 0.015 }
  decay_plates: 20
  decay_snr_db: [15, 25, 32, 40, 55]
  decay_diffusivity: [0.8, 0.9, 0.95, 1, 1.05, 1.1, 1.2]
