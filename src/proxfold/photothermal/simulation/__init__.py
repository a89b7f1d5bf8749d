"""Simulated specimens, filmed by a heat solver that no method uses."""
