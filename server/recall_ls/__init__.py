"""Exact bookkeeping for the Markdown memory of AI coding assistants."""

__version__ = "0.2.0"
