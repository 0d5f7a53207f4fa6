"""The Language subclass, its tokenizer, noun chunks and glossary."""
