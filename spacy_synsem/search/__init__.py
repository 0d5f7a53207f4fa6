"""Searches and look-ups over flat arrays for a whole batch, in NumPy and Numba. They serve every backend."""
