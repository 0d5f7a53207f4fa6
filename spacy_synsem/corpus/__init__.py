"""Reading corpora and other input files."""
