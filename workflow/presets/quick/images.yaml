# Trains LEFISTA briefly, and tests on crops of openly licensed photographs. Needs no network.
images:
  crop: 256
  validation_crop: 128
  # Building a network costs more than these steps, so one is trained, and the others scale its weights.
  lefista: {steps: 4, rates: [0.3], layers: [50], batch: 8}
  options:
    tv: {iterations: 6, isotropic: true}
    l1: {iterations: 2} # No photograph is sparse in its pixels, however long it runs.
    sara: &brief {iterations: 12}
    bcs_spl_dwt: *brief
    bcs_spl_ddwt: *brief
    ms_bcs_spl_dwt: *brief
  tuning:
    sara: [{step: 0.01}, {step: 0.02}]
    bcs_spl_dwt: &strengths
      [{strength: 0.8}, {strength: 2}, {strength: 5}, {strength: 12}, {strength: 30}]
    bcs_spl_ddwt: *strengths
    ms_bcs_spl_dwt: *strengths
  efforts:
    ampnet: [{iterations: 4, averaged: 2}]
    sara: [{iterations: 4}]
    bcs_spl_dwt: &few [{iterations: 4}]
    bcs_spl_ddwt: *few
    ms_bcs_spl_dwt: *few
