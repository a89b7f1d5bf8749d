"""Message passing, unfolded: theory sets each layer, and training corrects a few numbers."""
