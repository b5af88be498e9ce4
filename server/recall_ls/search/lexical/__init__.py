"""Matching by words: terms, the keyword index and BM25."""
