"""Characters, sentence breaks and constraints. Imports neither PyTorch nor spaCy."""
