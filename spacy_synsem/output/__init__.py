"""The formats that `synsem parse` writes."""
