# Trains LEFISTA as the shipped model is, and adds the poster's images, Set11 and real cameras.
images:
  classic: true
  real_cameras: true
  lefista: {steps: 400, shallow_steps: 400, patience: 10, batch: 16}
  options:
    tv: {iterations: 8}
    l1: {iterations: 3} # No photograph is sparse in its pixels, however long it runs.
  tuning:
    tv: [{isotropic: true}, {isotropic: false}]
    sara: [{step: 0.007}, {step: 0.02}, {step: 0.05}]
    bcs_spl_dwt: &strengths
      [{strength: 0.8}, {strength: 2}, {strength: 5}, {strength: 12}, {strength: 30}]
    bcs_spl_ddwt: *strengths
    ms_bcs_spl_dwt: *strengths
  efforts:
    ampnet: [{iterations: 4, averaged: 2}]
    sara: [{iterations: 6}, {iterations: 30}]
    bcs_spl_dwt: &few [{iterations: 4}]
    bcs_spl_ddwt: *few
    ms_bcs_spl_dwt: *few
