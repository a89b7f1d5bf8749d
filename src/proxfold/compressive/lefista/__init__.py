"""LEFISTA: its wavelets, its network, its training and its weights."""
