light:
  plates: 1
  sound_plates: 2
  squares: 1
  gaps_mm: [2]
  absorptions: [0.6]
  square: { pixels: 48, patterns: 12, discs: [[1.5, 0.95]], gaps_mm: [1], solid_gaps_mm: [] }
  square_pixel_mm: 0.4
