"""Putting back what a bake replaced, with the edits made since."""
