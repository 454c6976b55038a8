"""Putting loads on a knot."""

from __future__ import annotations

from ...runtime.jit import inline
from ...runtime.maths import cross, length
from ...runtime.vectors import ZERO, Vec
from ...state import NONE, Body, Chunk, SpatialVector, StressNode

# m/s: a blow lasts as long as this takes to cross the piece. So stress follows speed at any scale and any timestep,
# as in a real solid. Sound is far quicker, but it is the crushing of the piece that sets the pace.
CRUSHING = 20.0
REACH = 70.0  # radii² over the size, of the struck piece. However thin it is, a blow then bends a few pieces round it.


@inline
def push(load: SpatialVector, arm: Vec, force: Vec) -> None:
    load.linear += force
    load.angular += cross(arm, force)


@inline
def strike(chunk: Chunk, piece: Body, knot: StressNode, linear: Vec, angular: Vec) -> None:
    """With these impulses, which come through that piece."""
    rate = CRUSHING / piece.size
    knot.blow.linear, knot.blow.angular = linear * rate, angular * rate
    if length(knot.blow.linear) > chunk.hardest:
        chunk.hardest, chunk.reach = length(knot.blow.linear), REACH * piece.radius**2 / piece.size


@inline
def unload(knot: StressNode) -> None:
    knot.load.linear = knot.load.angular = knot.blow.linear = knot.blow.angular = ZERO
    knot.before.linear = knot.before.angular = ZERO
    knot.contacts, knot.greatest, knot.struck = 0, 0.0, NONE
