problems:
  Sum 7: { operator: data/A.npy, signals: data/x.npy, snr_db: 30, networks: [alista], layers: 2, steps: 2, solver_steps: 30 }
