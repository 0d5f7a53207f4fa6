"""From UD Chinese GSD's analysis to the words of dictionaries and the labels of UD's Chinese guidelines."""

from .levels import apply_conventions, join_long_words

__all__ = ["apply_conventions", "join_long_words"]
