"""Tokens as arrays: from Docs to a table, and from a table to Docs."""
