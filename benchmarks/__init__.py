"""Side-by-side timings. Run each module with ``./run python -m benchmarks.NAME``."""

import os

# Every rival gets one core. This must be set before the numerical libraries load.
for name in (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
):
    os.environ.setdefault(name, "1")
