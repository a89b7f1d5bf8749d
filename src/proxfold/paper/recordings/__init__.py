"""Reports on a user's own recordings."""
