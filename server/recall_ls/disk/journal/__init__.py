"""The record of our changes, by which each can be taken back. `docs/reference/formats.md` describes it."""
