# The poster's schedule, and the iteration counts of the baselines' authors. The poster trained on
# ImageNet: set images.photographs to that or any other folder of photographs.
images:
  classic: true
  real_cameras: true
  lefista:
    plain: true
    patches: 43560
    batch: 32
    steps: 27225 # 20 epochs
    learning_rate: 1.0e-5
    scales: [1]
  options:
    sara: {rounds: 10, iterations: 200}
    bcs_spl_dwt: &long {iterations: 200}
    bcs_spl_ddwt: *long
    ms_bcs_spl_dwt: *long
  tuning:
    tv: [{isotropic: true}, {isotropic: false}]
    sara: [{floor: 0.01}, {floor: 0.03}, {floor: 0.1}, {floor: 0.03, levels: 2}]
    bcs_spl_dwt: &strengths
      [{strength: 0.3}, {strength: 0.8}, {strength: 2}, {strength: 5}, {strength: 12},
       {strength: 20}, {strength: 25}, {strength: 50}]
    bcs_spl_ddwt: *strengths
    ms_bcs_spl_dwt: *strengths
  efforts:
    ampnet: [{iterations: 4, averaged: 2}, {iterations: 30}]
    sara: [{iterations: 3}, {iterations: 10}, {iterations: 30}]
    bcs_spl_dwt: &few [{iterations: 4}, {iterations: 20}]
    bcs_spl_ddwt: *few
    ms_bcs_spl_dwt: *few
