"""The record of every change of ours, by which it can be taken back. `docs/journal.md` describes the format."""
