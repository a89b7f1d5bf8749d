verdicts: { ordinary_plates: 200, plates_per_breach: 15 }
