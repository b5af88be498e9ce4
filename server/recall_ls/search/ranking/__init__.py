"""Combines the lexical and semantic signals into an order of hits, and into a verdict on relevance."""
