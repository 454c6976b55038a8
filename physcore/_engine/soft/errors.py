"""Measuring a solve's errors, each over its tolerance. They fall with the square of the substep, like an island's.

An edge or a hinge that is too stiff for the substep is softened, which is an error by the share of the elastic energy
that it adds. That sets the next steps' substeps. A stretch past the limit has the step solved again at once.
"""

from __future__ import annotations

from math import inf

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import gather
from ..runtime.maths import greatest_lane, lane_sum, length, maximum, reciprocal, splat, where
from ..state import DYNAMIC, NONE, Soft, State
from ..substeps.levels import level_for, max_error_ratio
from .regions import rows_in
from .rows import substep_of
from .self_collision.groups import group_of
from .stretch import LIMIT_ONSET, MIN_GAUGE, limit_onset

MAX_SOFTENING = 0.05  # of the elastic energy
UNSEEN_STRAIN = 2e-3  # of all of it; less energy than this takes is no error
UNSEEN_BEND = 0.5  # rad, likewise
SLIVER = 0.05  # of the spacing: a shorter edge may stretch many times over and not be seen
MAX_RISE = 4.0  # of an error ratio at once, which is one level
HEADROOM = 1.3  # times the stretch's error, so that most steps need no second try
HALF_LIFE = 2.0  # s, with which a measured error ratio falls from its peak
STRETCH_HALF_LIFE = 0.1  # shorter, as a second try can mend it
LN_2 = 0.693


@inline
def _measure_edges(state: State, soft: Soft, h: float) -> float:
    """Set `stretch_error`, and return the error of softening."""
    world, (first, end) = state.soft, rows_in(state, soft, soft.edge_regions)
    energy = added = worst = splat(0.0)
    for index in range(first, end):
        ends, edge = world.edge_ends[index], world.edge_blocks[index]
        a, b = gather(world.solver_particles, ends.a), gather(world.solver_particles, ends.b)
        now = length(edge.span + (b.displacement - a.displacement) + (b.velocity - a.velocity) * h)
        stiffness = where(edge.length > SLIVER * soft.spacing, edge.stiffness, 0.0)
        own = stiffness * (now - edge.length) * (now - edge.length) / h
        wanted = world.stretch_constraints[index].stiffness_scale * (soft.stretch_stiffness * h)
        energy, added = energy + own, added + own * (1.0 - edge.stiffness * reciprocal(wanted))
        excess = (now - edge.length * limit_onset(soft)) / maximum(edge.length, MIN_GAUGE * soft.spacing)
        worst = maximum(worst, where(stiffness > 0.0, excess, 0.0))
    soft.stretch_error = greatest_lane(worst) / ((1.0 - LIMIT_ONSET) * soft.max_stretch)
    return lane_sum(added) / (
        MAX_SOFTENING * lane_sum(energy) + soft.stretch_stiffness * (UNSEEN_STRAIN * soft.size) ** 2
    )


@inline
def _measure_hinges(state: State, soft: Soft) -> float:
    first, end = rows_in(state, soft, soft.hinge_regions)
    energy = added = splat(0.0)
    for index in range(first, end):
        hinge = state.soft.hinges[index]
        own = hinge.new_torque * (hinge.new_torque * reciprocal(hinge.stiffness))
        wanted = hinge.stiffness_scale * soft.bend_stiffness
        energy, added = energy + own, added + own * (1.0 - hinge.stiffness * reciprocal(wanted))
    return lane_sum(added) / (MAX_SOFTENING * lane_sum(energy) + soft.bend_stiffness * UNSEEN_BEND**2)


@inline
def _raise_island(state: State, leader: int, level: int) -> None:
    island = state.body_nodes[leader].island
    for i in range(state.awake_count):
        node = state.body_nodes[state.awake[i]]
        if node.role == DYNAMIC and node.island == island and node.substep_level < level:
            node.substep_level, state.layout_stale = level, True


@kernel
def measure_soft_errors(state: State) -> int:
    """Raise the substeps of each group that must be solved again, and of its island. Returns whether there is one."""
    world, is_rejected = state.soft, False
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        h, group = substep_of(state, soft), group_of(state, soft)
        soft.softening_error = _measure_edges(state, soft, h)
        soft.bend_error = _measure_hinges(state, soft) if soft.bend_stiffness > 0.0 else 0.0
        if 1.0 < soft.stretch_error < inf:
            soft.error_ratio = max(soft.error_ratio, MAX_RISE * max_error_ratio(soft.substep_level))
            group.error_ratio, level = max(group.error_ratio, soft.error_ratio), level_for(state, soft.error_ratio)
            soft.is_starved, is_rejected = True, is_rejected or level > soft.substep_level
            if group.leader != NONE:
                _raise_island(state, group.leader, level)
    return is_rejected


@inline
def hold_errors(state: State, soft: Soft) -> None:
    """Once a step is kept."""
    fading, met = 1.0 + LN_2 * state.timestep / HALF_LIFE, max_error_ratio(soft.substep_level)
    error = max(soft.volume_error, min(soft.softening_error, MAX_RISE))
    faded = soft.held_stretch_ratio / (1.0 + LN_2 * state.timestep / STRETCH_HALF_LIFE)
    soft.held_stretch_ratio = max(faded, min(HEADROOM * soft.stretch_error, MAX_RISE) * met)
    soft.held_error_ratio = max(soft.held_error_ratio / fading, error * met)
    bend_ratio = min(soft.bend_error, MAX_RISE) * met / soft.bend_interval**2
    soft.held_bend_ratio = max(soft.held_bend_ratio / fading, bend_ratio)
