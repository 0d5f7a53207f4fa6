"""The experiments of both papers: `spacy project run paper`."""
