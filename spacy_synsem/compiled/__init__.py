"""Prediction on a CPU: a C++ core, filled from the weights of the PyTorch networks."""
