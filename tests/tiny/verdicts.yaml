verdicts: { ordinary_plates: 1, plates_per_breach: 1, breaches: [one_flash] }
