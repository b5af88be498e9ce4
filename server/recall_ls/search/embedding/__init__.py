"""Matching by meaning: the model, its download, and the vectors that it gives."""
