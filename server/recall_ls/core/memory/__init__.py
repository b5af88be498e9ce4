"""What memory is: files, collections, entries with their records, and settings."""
