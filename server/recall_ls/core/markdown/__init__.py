"""The scanner, and what it finds in a file: nodes, links and the header."""
