"""Stretch: a damped XPBD distance constraint on each edge (Macklin, Müller and Chentanez, 2016).

Its multiplier is carried from one substep to the next, so at rest each edge obeys its own stiffness exactly, whatever
the substep. That is stable only while one sweep removes over half of its error, which limits the stiffness.

From half of the stretch limit on, a second, one-sided spring takes up all the stiffness that is left. `errors.py`
raises the substeps until that holds the limit.
"""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import bits, gather, scatter_front
from ..runtime.maths import TINY, dot, length_squared, maximum, minimum, reciprocal, splat, sqrt, where
from ..runtime.vectors import Vec
from ..state import EdgeBlock, EdgeEnds, Soft, SolverParticle, State
from .rows import owner_of

MAX_STIFFNESS = 0.8  # k w h², with w the sum of the ends' inverse masses
EVERY_LANE = -(1 << 31)  # so that no index is tested; an empty block writes zeros over zeros
MAX_STRETCH_PHASE = 0.7  # ω h, in rad, of a stiff edge; the rest of the limit is left for damping
LIMIT_ONSET = 0.5  # of the stretch limit
MIN_GAUGE = 0.25  # of the spacing: the least length that an edge's strain is measured over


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
    horizon, has_limit = h + soft.damping_time, 1.0 if soft.max_stretch < inf else 0.0
    for index in range(begin, end):
        ends, constraint, edge = world.edge_ends[index], world.stretch_constraints[index], world.edge_blocks[index]
        a, b = gather(world.solver_particles, ends.a), gather(world.solver_particles, ends.b)
        inverse_mass = a.inverse_mass + b.inverse_mass
        edge.span = gather(world.samples, ends.b).position - gather(world.samples, ends.a).position
        edge.length, edge.impulse = constraint.length, constraint.force * h
        stable = reciprocal(inverse_mass) * (MAX_STIFFNESS / h)
        edge.stiffness = minimum(constraint.stiffness_scale * (soft.stretch_stiffness * h), stable)
        edge.limit_stiffness = where(constraint.stiffness_scale * has_limit > 0.0, stable - edge.stiffness, 0.0)
        edge.impulse_scale = 1.0 / (1.0 + edge.stiffness * horizon * inverse_mass)
        edge.limit_scale = 1.0 / (1.0 + (edge.stiffness + edge.limit_stiffness) * horizon * inverse_mass)
        edge.is_broken = splat(0.0)


@kernel
def warm_start_edges(state: State, begin: int, end: int, worker: int) -> None:
    """Apply the accumulated impulses anew, at a fresh start."""
    world = state.soft
    for index in range(begin, end):
        ends = world.edge_ends[index]
        a, b = gather(world.solver_particles, ends.a), gather(world.solver_particles, ends.b)
        _apply(state, ends, a, b, world.edge_blocks[index].impulse)


@inline
def limit_onset(soft: Soft) -> float:
    """The multiple of its length at rest from which an edge meets the second spring, if it has one."""
    return 1.0 + (LIMIT_ONSET * soft.max_stretch if soft.max_stretch < inf else 0.0)


@inline
def _solve(edge: EdgeBlock, a: SolverParticle, b: SolverParticle, horizon: float, h: float, onset: float) -> Vec:
    """λ ← λ − (λ + k h (C + T dC/dt)) / (1 + k h T w), for the stretch C and the `horizon` T. Returns the change.

    It is solved with the second spring too, which is speculative, and the greater tension is taken.
    """
    span, old = edge.span + (b.displacement - a.displacement), edge.impulse
    squared = length_squared(span) + TINY
    # Everything is scaled by the length, so that the root and the division need not wait for each other.
    held, rest, rate = dot(old, span), edge.length * sqrt(squared), dot(b.velocity - a.velocity, span) * horizon
    residual, excess = held + edge.stiffness * (squared - rest + rate), squared - rest * onset
    limited = residual + edge.limit_stiffness * (minimum(excess, excess * (horizon / h)) + rate)
    edge.impulse = span * (1.0 / squared) * (held - maximum(residual * edge.impulse_scale, limited * edge.limit_scale))
    return edge.impulse - old


@kernel
def solve_edges(state: State, begin: int, end: int, worker: int) -> None:
    """One Gauss-Seidel sweep over blocks of edges, with T = h + damping_time."""
    world, soft = state.soft, owner_of(state, state.soft.edge_ends[begin].a[0])
    h, horizon, onset = state.substep, state.substep + soft.damping_time, limit_onset(soft)
    for index in range(begin, end, 2):  # two blocks of one color, so that their square roots overlap in time
        first, second = world.edge_ends[index], world.edge_ends[index + 1]
        a, b = gather(world.solver_particles, first.a), gather(world.solver_particles, first.b)
        change = _solve(world.edge_blocks[index], a, b, horizon, h, onset)
        c, d = gather(world.solver_particles, second.a), gather(world.solver_particles, second.b)
        other_change = _solve(world.edge_blocks[index + 1], c, d, horizon, h, onset)
        _apply(state, first, a, b, change)
        _apply(state, second, c, d, other_change)


@kernel
def break_edges(state: State, begin: int, end: int, worker: int) -> None:
    """An edge that is stretched past `tear_stretch` lets go at once. Python takes its faces away after the step."""
    world, soft = state.soft, owner_of(state, state.soft.edge_ends[begin].a[0])
    for index in range(begin, end):
        ends, edge = world.edge_ends[index], world.edge_blocks[index]
        a, b = gather(world.solver_particles, ends.a), gather(world.solver_particles, ends.b)
        longest = maximum(edge.length, MIN_GAUGE * soft.spacing) * soft.tear_stretch + edge.length
        breaks = length_squared(edge.span + (b.displacement - a.displacement)) > longest * longest
        breaks = breaks & (world.stretch_constraints[index].stiffness_scale > 0.0)
        if bits(breaks):
            edge.is_broken, edge.stiffness = where(breaks, 1.0, edge.is_broken), where(breaks, 0.0, edge.stiffness)
            edge.impulse_scale = edge.limit_scale = where(breaks, 1.0, edge.impulse_scale)
