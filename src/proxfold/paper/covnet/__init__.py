"""The covariance network against the LBISTA paper's methods."""
