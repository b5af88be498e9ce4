"""Finding entries that say the same."""
