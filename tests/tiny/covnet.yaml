covnet:
  gaussian: null
  uniform: { layers: 1, channels: 4, phases: [{ steps: 2, batch: 2, learning_rate: 0.01, width: 5 }] }
  structured: null
  frames: [peak]
  gaps_mm: [2]
  plates: 2
  sound_plates: 1
  other_plates: {}
  corners: {}
  rivals: { plates: 1, tuning: { steps: { bista: 5, nonneg_fista: 5 }, thresholds: { bista: [0.3, 1], nonneg_fista: [1] } }, lbista: null }
  decay_plates: 1
  decay_snr_db: [30]
  decay_diffusivity: [1.1]
