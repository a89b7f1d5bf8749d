"""Unfolded sparse recovery for photothermal super resolution and compressed sensing."""
