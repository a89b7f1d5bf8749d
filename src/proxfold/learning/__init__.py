"""Unfolded networks, training schedules and model files."""
