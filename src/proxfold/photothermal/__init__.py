"""Photothermal super resolution: the heat model, simulated scenes and reconstruction."""
