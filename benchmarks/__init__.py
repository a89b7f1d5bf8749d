"""Side-by-side timings. Run each module with ``./run python -m benchmarks.NAME``."""
