"""The covariance network: sparse Bayesian learning on the moments of the shots, unfolded."""
