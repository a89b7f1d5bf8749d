"""Plates under light that is not quite as described, for demonstrations and scores."""
