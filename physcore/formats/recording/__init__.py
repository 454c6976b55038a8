"""Recordings on disk, and checkpoints of those in progress."""
