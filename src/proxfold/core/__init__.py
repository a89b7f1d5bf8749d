"""Operators, shrinkages, momentum, the one iteration, metrics and intervals."""
