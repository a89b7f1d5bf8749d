"""Each experiment's settings, scoring, figures and claims. The graph is in ``workflow/rules``."""
