verdicts: { ordinary_plates: 5, plates_per_breach: 1 }
