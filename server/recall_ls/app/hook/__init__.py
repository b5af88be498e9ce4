"""What a host is told at its hooks: memory for a prompt, the faults of a write, and losses at the start."""
