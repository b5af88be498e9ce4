"""Connecting assistants and git to recall-ls, and telling whether they are."""
