"""One file at a time: its role and its text, and the files of records."""
