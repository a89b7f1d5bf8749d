"""Case 2 of the LBISTA paper, and its specimen."""
