"""What a host is told at its hooks: memory for a step, the faults of a write, and losses at the start."""
