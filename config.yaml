# What is computed. How much effort goes into it is set by the preset, in workflow/presets/.
# A key written here overrides the preset's. docs/configuration.md lists them all.

preset: quick # quick, full or paper
seed: 2012

gaussian: # Case 1 of the LBISTA paper
  blocks: 32 # N_r
  block_size: 32 # N_meas
  measurements: 128 # N_d
  pnz: 0.1
  snr_db: 20
  compared_block_sizes: [8, 16, 24, 32] # N_meas in Figures 3 (i) and 4
  layers: 6
  threshold: 0.1
  bista_steps: 1000
  test_sets: 250
  shown_batch: 150
  algorithm4: { steps: 100000, batch: 150, learning_rate: 0.001, refinements: [0.5, 0.1, 0.05], patience: 1000 }

photothermal: # Case 2, and the specimen
  plate: { pixel_mm: 0.065, thickness_mm: 3, diffusivity_mm2_s: 16, pulse_s: 0.05, geometry: transmission }
  layers: 6
  test_sets: 250

  structured: # Table I
    scene: { shots: 150, defect_width_mm: 1, defect_pnz: 0.01, absorption: [0, 1], line_width_mm: 0.8, line_pnz: 0.01, snr_db: 8 }
  uniform: # What the authors' released code trains on: every shot fully lit
    scene: { shots: 147, defect_width_mm: 1.365, defect_pnz: 0.01, thinned: true, snr_db: 8 }
    pattern_seed: 2012

  bista: { gamma: 0.7071067811865476, threshold: 0.004, steps: 1000, specimen_steps: 500 }
  algorithm4: { tied_steps: 100000, untied_steps: 10000, batch: 150, learning_rate: 0.001, refinements: [0.5, 0.1, 0.05], patience: 1000 }

  specimen:
    columns: 1280
    pair_starts_mm: [11.57, 23.725, 36.335, 50.83, 64.415]
    gaps_mm: [0.5, 1, 3, 2, 1.3]
    stripe_mm: 1
    snr_db: 40
    marker: { position_mm: 41, width_mm: 0.3, contrast: 0.1 }
  thermograms: null # Your own .npy of (shots, columns), in place of the simulated specimen

  studies: # One line is one panel, and one network trained by Algorithm 4
    tied: # Figure 9
      - schedule: { batch: 100 }
      - schedule: { batch: 200 }
      - scene: { defect_width_mm: 0.5 }
      - scene: { defect_width_mm: 2 }
      - scene: { defect_pnz: 0.005 }
      - scene: { defect_pnz: 0.03 }
      - schedule: { refinements: [0.5] }
      - { layers: 3, schedule: { refinements: [0.01] } }
    untied: # Figure 10
      - scene: { absorption: [0.3, 0.7] }
      - schedule: { steps: 100000 }
      - schedule: { batch: 100 }
      - schedule: { batch: 200 }
      - scene: { defect_width_mm: 0.5 }
      - scene: { defect_width_mm: 2 }
      - scene: { defect_pnz: 0.005 }
      - scene: { defect_pnz: 0.03 }

images: # The LEFISTA poster
  rates: [0.1, 0.3, 0.5]
  layers: [30, 40, 50]
  block: 64

figures: { width_in: 7.2, font_pt: 8, footer: true } # `style` takes a Matplotlib style file

# Your own matrix and signals: networks against tuned solvers, in figures/problem_NAME.
# problems:
#   seismic: { operator: data/A.npy, signals: data/x.npy, snr_db: 30 }

# A target over a grid of any keys, in tables/sweep_NAME and figures/sweep_NAME.
# sweeps:
#   noise: { target: gaussian, over: { gaussian.snr_db: [5, 10, 20], seed: [1, 2, 3] } }

# Each plate here gets a defect report in results/PRESET/reports/.
# recordings:
#   plates:
#     plate_7: { input: data/plate_7, setup: data/plate_7.yaml }
