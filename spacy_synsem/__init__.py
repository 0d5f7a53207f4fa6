"""Chinese word segmentation, tagging and dependency parsing for spaCy."""
