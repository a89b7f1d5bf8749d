# Case 1 is cheap enough to repeat. Add the others to settle their claims that need seeds.
claims:
  gaussian: { seeds: 3, longer: { gaussian.fast.steps: 1500 } }
