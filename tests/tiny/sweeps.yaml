# The second value is the main run's own.
sweeps:
  steps: { target: gaussian, over: { gaussian.bista_steps: [3, 200] } }
