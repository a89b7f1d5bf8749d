"""Errors, validated settings, random streams and files: what every other layer needs."""
