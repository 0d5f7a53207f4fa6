"""The attributes under `token._`."""

from spacy.tokens import Token


def register_extensions() -> None:
    """A user's own extension of the same name is left alone."""
    for name in ("word_confidence", "tag_confidence", "head_confidence"):
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
