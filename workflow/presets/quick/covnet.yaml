covnet:
  gaussian: { steps: 40, batch: 16, learning_rate: 0.03 }
  uniform: { layers: 4, phases: [{ steps: 500, batch: 8, learning_rate: 0.015, width: 7 }] }
  structured: { layers: 3, phases: [{ steps: 400, batch: 8, learning_rate: 0.015, width: 7 }] }
  plates: 10
  sound_plates: 10
  rivals:
    plates: 2
    tuning: { steps: { bista: 1000 }, thresholds: { bista: [300], nonneg_fista: [0.3] }, validation_plates: 1 }
    lbista: { steps: 50, batch: 8, learning_rate: 0.03 }
  corners: {}
  decay_plates: 5
  decay_snr_db: [25, 40, 55]
  decay_diffusivity: [0.9, 1, 1.1]
