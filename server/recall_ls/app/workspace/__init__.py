"""What one process knows: the open documents, the snapshots of memory, and the context of a request."""
