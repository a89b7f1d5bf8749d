"""What the covariance networks of both cases share."""
