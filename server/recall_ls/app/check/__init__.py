"""Runs the rules, and fetches the facts about a project that they need."""
