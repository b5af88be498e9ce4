"""Cuts text down to the parts that matter."""
