"""Glued chunks, which `graph.chunks` defines."""

from ..graph.chunks import frame_of, inertia_of, lever_of, make_hub, pieces_of, solved_body, velocity_at

__all__ = ["frame_of", "inertia_of", "lever_of", "make_hub", "pieces_of", "solved_body", "velocity_at"]
