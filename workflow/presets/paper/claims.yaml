claims:
  gaussian: { seeds: 3 }
  photothermal: { seeds: 3 }
  images: { seeds: 3 }
