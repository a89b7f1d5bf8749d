"""Case 1 of the LBISTA paper: block-sparse vectors under a Gaussian matrix."""
