# Trains LEFISTA briefly, and tests on crops of openly licensed photographs. Needs no network.
images:
  crop: 256
  validation_crop: 128
  lefista: {steps: 4, shallow_steps: 1, batch: 8}
  options:
    sara: {iterations: 12}
  tuning:
    sara: [{step: 0.01}, {step: 0.02}]
    bcs_spl_dwt: &strengths [{strength: 2}, {strength: 5}, {strength: 12}]
    bcs_spl_ddwt: *strengths
    ms_bcs_spl_dwt: *strengths
  efforts:
    ampnet: [{iterations: 4, averaged: 2}]
    sara: [{iterations: 4}]
    bcs_spl_dwt: &few [{iterations: 4}]
    bcs_spl_ddwt: *few
    ms_bcs_spl_dwt: *few
