"""Convex geometry with no world in it: support points, GJK, EPA, SAT, clipping and ray casts."""
