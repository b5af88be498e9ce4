"""Finds the memory that fits a query, and decides what a model may be sent."""
