"""Bringing keywords in from other tools, and taking them out."""
