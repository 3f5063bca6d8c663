"""k-nearest-neighbour classification."""
