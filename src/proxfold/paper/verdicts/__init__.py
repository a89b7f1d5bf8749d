"""How often a verdict is wrong, on random plates that break one assumption each."""
