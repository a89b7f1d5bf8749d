"""From a user's files to their results: the layer above recordings and photothermal."""
