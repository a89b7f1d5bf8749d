verdicts: { ordinary_plates: 1000, plates_per_breach: 100 }
