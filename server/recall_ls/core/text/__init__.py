"""Plain text: lines, edits, measures and spellings."""
