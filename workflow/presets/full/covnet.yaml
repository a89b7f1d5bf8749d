covnet:
  gaussian: { steps: 250, batch: 16, learning_rate: 0.03 }
  uniform: { layers: 8, phases: [{ steps: 3500, batch: 8, learning_rate: 0.01, width: 14 }] }
  structured: { layers: 6, phases: [{ steps: 2000, batch: 8, learning_rate: 0.01, width: 14 }] }
  plates: 100
  sound_plates: 200
  rivals:
    plates: 100
    tuning: { thresholds: [0.1, 0.3, 1, 3], validation_plates: 3 }
    lbista: { steps: 500, batch: 8, learning_rate: 0.03 }
  decay_plates: 30
  decay_snr_db: [20, 25, 32, 40, 48, 55]
  decay_diffusivity: [0.8, 0.9, 0.95, 1, 1.05, 1.1, 1.2]
