"""Features, training and the three-way verdict."""
