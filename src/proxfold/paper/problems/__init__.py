"""A user's own matrix and signals: networks against tuned solvers."""
