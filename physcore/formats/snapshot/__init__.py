"""Snapshots: a scene, with the state that it has reached."""
