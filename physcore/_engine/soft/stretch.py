"""Stretch: a damped XPBD constraint on the length of each edge.

Its multiplier is carried from one substep to the next, so at rest each edge obeys its own stiffness exactly, whatever
the substep. That is stable only while one sweep removes over half of its error, which limits the stiffness.
"""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.lanes import gather, scatter_front
from ..runtime.maths import TINY, dot, length_squared, minimum, reciprocal, sqrt
from ..runtime.vectors import Vec
from ..state import EdgeBlock, EdgeEnds, SolverParticle, State
from .rows import owner_of

STIFFEST = 0.8  # stiffness x mobility x substep²
EVERY_LANE = -(1 << 31)  # so that no index is tested; an empty block writes zeros over zeros
STRETCHIEST = 0.7  # rad that a stiff one may swing through in a substep; the rest is left for damping


@inline
def _apply(state: State, ends: EdgeEnds, a: SolverParticle, b: SolverParticle, impulse: Vec) -> None:
    a.velocity -= impulse * a.inverse_mass
    b.velocity += impulse * b.inverse_mass
    scatter_front(state.soft.solver_particles, ends.a, a, EVERY_LANE)
    scatter_front(state.soft.solver_particles, ends.b, b, EVERY_LANE)


@kernel
def load_edges(state: State, begin: int, end: int, worker: int) -> None:
    world, h = state.soft, state.substep
    soft = owner_of(state, world.edge_ends[begin].a[0])
    for index in range(begin, end):
        ends, thread, edge = world.edge_ends[index], world.stretch_constraints[index], world.edge_blocks[index]
        mobility = (
            gather(world.solver_particles, ends.a).inverse_mass + gather(world.solver_particles, ends.b).inverse_mass
        )
        edge.span = gather(world.samples, ends.b).place - gather(world.samples, ends.a).place
        edge.length, edge.impulse = thread.length, thread.force * h
        edge.stiffness = minimum(thread.breadth * (soft.stretching * h), reciprocal(mobility) * (STIFFEST / h))
        edge.share = 1.0 / (1.0 + edge.stiffness * (h + soft.lag) * mobility)


@kernel
def warm_edges(state: State, begin: int, end: int, worker: int) -> None:
    world = state.soft
    for index in range(begin, end):
        ends = world.edge_ends[index]
        _apply(
            state,
            ends,
            gather(world.solver_particles, ends.a),
            gather(world.solver_particles, ends.b),
            world.edge_blocks[index].impulse,
        )


@inline
def _solve(edge: EdgeBlock, a: SolverParticle, b: SolverParticle, lead: float) -> Vec:
    """Returns the change in its impulse."""
    span, old = edge.span + (b.shift - a.shift), edge.impulse
    squared = length_squared(span) + TINY
    # Everything is scaled by the length, so that the root and the division need not wait for each other.
    held, stretch = dot(old, span), squared - edge.length * sqrt(squared) + dot(b.velocity - a.velocity, span) * lead
    edge.impulse = span * (1.0 / squared) * (held - (held + edge.stiffness * stretch) * edge.share)
    return edge.impulse - old


@kernel
def pull_edges(state: State, begin: int, end: int, worker: int) -> None:
    world = state.soft
    lead = state.substep + owner_of(state, world.edge_ends[begin].a[0]).lag
    for index in range(begin, end, 2):  # two that share nothing, so that neither waits for its root
        first, second = world.edge_ends[index], world.edge_ends[index + 1]
        a, b = gather(world.solver_particles, first.a), gather(world.solver_particles, first.b)
        change = _solve(world.edge_blocks[index], a, b, lead)
        c, d = gather(world.solver_particles, second.a), gather(world.solver_particles, second.b)
        other_change = _solve(world.edge_blocks[index + 1], c, d, lead)
        _apply(state, first, a, b, change)
        _apply(state, second, c, d, other_change)
