"""Putting loads on a node of the spring network."""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.maths import cross, length
from ...runtime.vectors import ZERO, Vec
from ...state import NONE, Body, Chunk, SpatialVector, StressNode

# m/s: an impact lasts as long as this takes to cross the piece. So stress follows speed at any scale and any timestep,
# as in a real solid. Sound is far quicker, but the crushing of the piece sets the duration.
CRUSH_SPEED = 20.0
IMPACT_RADIUS = 70.0  # in radius² / size of the struck piece, so that even in a thin plate an impact bends a few pieces
LARGE_CHUNK, LOCAL_RADIUS = 2000, 6.0  # pieces; radii. A blow on more is kept local and solved roughly, which is quick.


@inline
def add_force(load: SpatialVector, arm: Vec, force: Vec) -> None:
    load.linear += force
    load.angular += cross(arm, force)


@inline
def set_impact(chunk: Chunk, piece: Body, node: StressNode, linear: Vec, angular: Vec) -> None:
    """Turn the impulses that come through a piece into a load: F = J / t, with t = size / CRUSH_SPEED."""
    rate = CRUSH_SPEED / piece.size
    node.impact.linear, node.impact.angular = linear * rate, angular * rate
    if length(node.impact.linear) > chunk.peak_impact:
        chunk.peak_impact = length(node.impact.linear)
        chunk.impact_radius = IMPACT_RADIUS * piece.radius**2 / piece.size
        if chunk.piece_count > LARGE_CHUNK:
            chunk.impact_radius = min(chunk.impact_radius, LOCAL_RADIUS * piece.radius)


@inline
def clear_loads(node: StressNode) -> None:
    node.load.linear = node.load.angular = node.impact.linear = node.impact.angular = ZERO
    node.last_normal_load.linear = node.last_normal_load.angular = ZERO
    node.contact_count, node.peak_force, node.struck_piece = 0, 0.0, NONE
