"""The tokenizer and the components: Docs in, Docs out."""
