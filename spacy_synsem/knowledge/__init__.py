"""Facts about a sentence, and the graphs built from them."""
