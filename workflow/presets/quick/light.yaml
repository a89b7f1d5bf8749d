light:
  plates: 4
  sound_plates: 6
  squares: 2
