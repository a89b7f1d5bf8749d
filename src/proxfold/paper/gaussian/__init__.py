"""Case 1 of the LBISTA paper."""
