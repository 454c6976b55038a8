"""Stretch: a damped XPBD constraint on the length of each edge.

Its multiplier is carried from one substep to the next, so at rest each edge obeys its own stiffness exactly, whatever
the substep. That is stable only while one sweep removes over half of its error, which limits the stiffness.
"""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.lanes import gather, scatter
from ..runtime.maths import TINY, dot, length, minimum, reciprocal
from ..runtime.records import WIDTH
from ..runtime.vectors import Vec
from ..state import EdgeEnds, Mote, State
from .rows import owner_of

STIFFEST = 0.8  # stiffness x mobility x substep²
STRETCHIEST = 0.7  # rad that a stiff one may swing through in a substep; the rest is left for damping


@inline
def _apply(state: State, ends: EdgeEnds, a: Mote, b: Mote, impulse: Vec) -> None:
    a.velocity -= impulse * a.mobility
    b.velocity += impulse * b.mobility
    scatter(state.soft.motes, ends.a, a, WIDTH)
    scatter(state.soft.motes, ends.b, b, WIDTH)


@kernel
def load_edges(state: State, begin: int, end: int, worker: int) -> None:
    world, h = state.soft, state.substep
    soft = owner_of(state, world.edge_ends[begin].a[0])
    for index in range(begin, end):
        ends, thread, edge = world.edge_ends[index], world.threads[index], world.edge_blocks[index]
        mobility = gather(world.motes, ends.a).mobility + gather(world.motes, ends.b).mobility
        edge.span = gather(world.samples, ends.b).place - gather(world.samples, ends.a).place
        edge.length, edge.impulse = thread.length, thread.force * h
        edge.stiffness = minimum(thread.breadth * (soft.stretching * h), reciprocal(mobility) * (STIFFEST / h))
        edge.share = 1.0 / (1.0 + edge.stiffness * (h + soft.lag) * mobility)


@kernel
def warm_edges(state: State, begin: int, end: int, worker: int) -> None:
    world = state.soft
    for index in range(begin, end):
        ends = world.edge_ends[index]
        _apply(state, ends, gather(world.motes, ends.a), gather(world.motes, ends.b), world.edge_blocks[index].impulse)


@kernel
def pull_edges(state: State, begin: int, end: int, worker: int) -> None:
    world = state.soft
    lead = state.substep + owner_of(state, world.edge_ends[begin].a[0]).lag
    for index in range(begin, end):
        ends, edge = world.edge_ends[index], world.edge_blocks[index]
        a, b = gather(world.motes, ends.a), gather(world.motes, ends.b)
        span = edge.span + (b.shift - a.shift)
        now = length(span)
        along = span / (now + TINY)
        held, stretch = dot(edge.impulse, along), now - edge.length + dot(b.velocity - a.velocity, along) * lead
        impulse = along * (held - (held + edge.stiffness * stretch) * edge.share)
        _apply(state, ends, a, b, impulse - edge.impulse)
        edge.impulse = impulse
