"""Masks, and the operators that measure an image with them."""
