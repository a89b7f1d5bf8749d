# Adds the poster's images and Set11, with the shipped models. `snakemake models` retrains those.
images:
  classic: true
  tuning:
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
