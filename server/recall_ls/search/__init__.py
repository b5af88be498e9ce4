"""Ranking text against a query. Nothing here knows of stores or files of memory."""
