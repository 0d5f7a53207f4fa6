"""Training a pipeline on a corpus, from nothing or from a trained one, and packaging it."""
