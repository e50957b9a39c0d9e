"""Deciding about pictures and keywords. Each function is one gesture, and one step to undo."""
