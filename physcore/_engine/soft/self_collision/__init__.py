"""Collision within a soft body and between soft bodies. `intervals.py` has the order of the work."""
