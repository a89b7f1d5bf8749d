"""Inspects the heated face without knowing the light: covnet calls, and the heat must agree."""
