figures: { width_in: 3.5 }
