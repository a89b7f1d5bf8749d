"""The LEFISTA poster, and what improves on it."""
