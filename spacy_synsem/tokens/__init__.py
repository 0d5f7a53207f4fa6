"""Tokens as arrays: from Docs to a table, and from a table to Docs."""

# In `doc.user_data`: marks a Doc whose tokens are atoms or characters, and say nothing about its words.
UNSEGMENTED = "synsem.unsegmented"
