"""The use cases, written once for all front ends."""
