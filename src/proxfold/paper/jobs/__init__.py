"""How jobs are declared, addressed by what makes them, and run."""
