"""A file's YAML header, read as its author meant it and as YAML does."""
