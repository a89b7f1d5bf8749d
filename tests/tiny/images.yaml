images:
  rates: [0.3]
  layers: [2, 3]
  block: 16
  crop: 32
  validation_crop: 32
  lefista: {rates: [0.3], layers: [3], block: 16, steps: 2, batch: 2}
  options:
    ampnet: {warm_up: 1, iterations: 2}
    ampnet_fast: {warm_up: 1}
    tv: {iterations: 2}
    l1: {iterations: 1}
    sara: {rounds: 2, iterations: 2, levels: 1}
    bcs_spl_dwt: {iterations: 2}
    bcs_spl_ddwt: {iterations: 2}
    ms_bcs_spl_dwt: {iterations: 2}
  tuning: {sara: [], bcs_spl_dwt: [{strength: 3}, {strength: 30}], bcs_spl_ddwt: [], ms_bcs_spl_dwt: []}
  efforts: {ampnet: [], sara: [{rounds: 1}], bcs_spl_dwt: [], bcs_spl_ddwt: [], ms_bcs_spl_dwt: []}
