"""A target over a grid of settings."""
