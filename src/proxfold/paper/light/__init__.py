"""The studies of the method with known light, on simulated plates."""
