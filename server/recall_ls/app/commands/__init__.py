"""One file for each use case that changes memory, named as its command is."""
