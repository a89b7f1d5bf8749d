"""Methods of recovery that learn nothing."""
