"""The networks and their algorithms, in plain PyTorch. Imports no spaCy."""
