"""Tokens as arrays: from Docs to a table, and from a table to Docs."""

# In `doc.user_data`: the Doc's tokens are characters, and say nothing about its words.
UNSEGMENTED = "synsem.unsegmented"
