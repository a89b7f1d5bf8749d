light:
  plates: 100
  sound_plates: 500
  squares: 100
