"""Stretch: a damped XPBD distance constraint on each edge (Macklin, Müller and Chentanez, 2016).

Its multiplier is carried from one substep to the next, so at rest each edge obeys its own stiffness exactly, whatever
the substep. That is stable only while one sweep removes over half of its error, which limits the stiffness.
"""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import gather, scatter_front
from ..runtime.maths import TINY, dot, length_squared, minimum, reciprocal, sqrt
from ..runtime.vectors import Vec
from ..state import EdgeBlock, EdgeEnds, SolverParticle, State
from .rows import owner_of

MAX_STIFFNESS = 0.8  # k w h², with w the sum of the ends' inverse masses
EVERY_LANE = -(1 << 31)  # so that no index is tested; an empty block writes zeros over zeros
MAX_STRETCH_PHASE = 0.7  # ω h, in rad, of a stiff edge; the rest of the limit is left for damping


@inline
def _apply(state: State, ends: EdgeEnds, a: SolverParticle, b: SolverParticle, impulse: Vec) -> None:
    a.velocity -= impulse * a.inverse_mass
    b.velocity += impulse * b.inverse_mass
    scatter_front(state.soft.solver_particles, ends.a, a, EVERY_LANE)
    scatter_front(state.soft.solver_particles, ends.b, b, EVERY_LANE)


@kernel
def load_edges(state: State, begin: int, end: int, worker: int) -> None:
    """Fill the blocks of edges for this step's substep h, with the stiffness limited to what is stable."""
    world, h = state.soft, state.substep
    soft = owner_of(state, world.edge_ends[begin].a[0])
    for index in range(begin, end):
        ends, constraint, edge = world.edge_ends[index], world.stretch_constraints[index], world.edge_blocks[index]
        a, b = gather(world.solver_particles, ends.a), gather(world.solver_particles, ends.b)
        inverse_mass = a.inverse_mass + b.inverse_mass
        edge.span = gather(world.samples, ends.b).position - gather(world.samples, ends.a).position
        edge.length, edge.impulse = constraint.length, constraint.force * h
        stable = reciprocal(inverse_mass) * (MAX_STIFFNESS / h)
        edge.stiffness = minimum(constraint.stiffness_scale * (soft.stretch_stiffness * h), stable)
        edge.impulse_scale = 1.0 / (1.0 + edge.stiffness * (h + soft.damping_time) * inverse_mass)


@kernel
def warm_start_edges(state: State, begin: int, end: int, worker: int) -> None:
    """Apply the accumulated impulses anew, at a fresh start."""
    world = state.soft
    for index in range(begin, end):
        ends = world.edge_ends[index]
        a, b = gather(world.solver_particles, ends.a), gather(world.solver_particles, ends.b)
        _apply(state, ends, a, b, world.edge_blocks[index].impulse)


@inline
def _solve(edge: EdgeBlock, a: SolverParticle, b: SolverParticle, horizon: float) -> Vec:
    """λ ← λ − (λ + k h (C + T dC/dt)) / (1 + k h T w), for the stretch C and the `horizon` T. Returns the change."""
    span, old = edge.span + (b.displacement - a.displacement), edge.impulse
    squared = length_squared(span) + TINY
    # Everything is scaled by the length, so that the root and the division need not wait for each other.
    held, error = dot(old, span), squared - edge.length * sqrt(squared) + dot(b.velocity - a.velocity, span) * horizon
    edge.impulse = span * (1.0 / squared) * (held - (held + edge.stiffness * error) * edge.impulse_scale)
    return edge.impulse - old


@kernel
def solve_edges(state: State, begin: int, end: int, worker: int) -> None:
    """One Gauss-Seidel sweep over blocks of edges, with T = h + damping_time."""
    world = state.soft
    horizon = state.substep + owner_of(state, world.edge_ends[begin].a[0]).damping_time
    for index in range(begin, end, 2):  # two blocks of one color, so that their square roots overlap in time
        first, second = world.edge_ends[index], world.edge_ends[index + 1]
        a, b = gather(world.solver_particles, first.a), gather(world.solver_particles, first.b)
        change = _solve(world.edge_blocks[index], a, b, horizon)
        c, d = gather(world.solver_particles, second.a), gather(world.solver_particles, second.b)
        other_change = _solve(world.edge_blocks[index + 1], c, d, horizon)
        _apply(state, first, a, b, change)
        _apply(state, second, c, d, other_change)
