"""The networks and their losses, in plain PyTorch. Imported only to train, to export or to run on PyTorch.

A network's `examples()` names the methods that predict, each a function from arrays to arrays, with sample inputs.
"""
