"""Merges the versions of a memory file that two machines have made."""
