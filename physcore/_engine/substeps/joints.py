"""The rules for joints. E and τ are as in `choose.py`."""

from __future__ import annotations

from ..graph.chunks import is_glued, leader_of
from ..graph.systems import system_of
from ..runtime.decorators import inline
from ..runtime.maths import dot, inverse, length, unit
from ..runtime.vectors import Sym, Vec
from ..state import (
    AXES,
    DYNAMIC,
    GENERAL_JOINT,
    NONE,
    TWIST,
    IslandStats,
    State,
)
from .levels import max_error_ratio, needed_level

WORST_JOINT_FACTOR = 8.0  # the error allowed in one joint, over that in their mean
NET_ERROR = 8.0  # τ allowed in the mean of a net's joints
TIP_DROOP = 2.0  # τ allowed at the tip of a welded structure
MAX_NET_GAP = 0.05  # lengths; a net that is stretched less has the substeps that its whip needs
MAX_GUESS_WORK = 16384  # joints × substeps: what a guess that no measurement backs may cost


@inline
def swing_mobility(arm: Vec, inverse_inertia: Sym) -> float:
    """r / I, for turning across an arm r."""
    s = inverse_inertia
    return 0.5 * length(arm) * (s.xx + s.yy + s.zz - dot(unit(arm), s * unit(arm)))


@inline
def _add_whip(state: State, index: int, side: int, mass: float) -> None:
    """A force F at an arm r swings a body with ω² = F r / I. A new joint is taken to bear the weight of `mass`."""
    joint, load, body = state.joints[index], state.joint_loads[index], state.bodies[state.joints[index].bodies[side]]
    node, locks = state.body_nodes[joint.bodies[side]], 0.0
    for i in range(TWIST, AXES):
        locks += state.joint_axes[AXES * index + i].locked
    if locks < AXES - TWIST and not is_glued(node):
        force = length(load.force) if load.age else mass * node.acceleration_magnitude
        if joint.bond:  # one that has yielded can pull with no more than its friction
            force = min(force, state.joint_axes[AXES * index].friction)
        mobility = swing_mobility(joint.anchor_b if side else joint.anchor_a, inverse(body.unit_inertia))
        state.stack_loads[joint.bodies[side]].whip += force * mobility / body.mass


@inline
def add_joint(state: State, index: int, body: int) -> None:
    """Add the errors that a net's joint had in the last step, scaled back to level 0. `body` is its solved end."""
    joint, load = state.joints[index], state.joint_loads[index]
    stats, system = state.island_stats[state.body_nodes[body].island], system_of(state, body)
    for side in range(2):
        if not joint.grounded[side] and state.body_nodes[joint.bodies[side]].role == DYNAMIC:
            state.body_nodes[leader_of(state, joint.bodies[side])].constraints += 1
            if system != NONE:
                _add_whip(state, index, side, state.systems[system].mass)
            elif load.gap > MAX_NET_GAP:
                _add_whip(state, index, side, 0.0)
    if system != NONE:
        return
    scale = max_error_ratio(needed_level(state, state.body_nodes[body]))
    gap = max(load.gap, load.bend) * scale
    stats.joints, stats.gap, stats.worst_gap = stats.joints + 1, stats.gap + gap, max(stats.worst_gap, gap)
    if joint.form == GENERAL_JOINT:  # a bend moves all that lies beyond it
        assembly = state.body_nodes[body].assembly
        reach = length(state.bodies[body].center - state.bodies[assembly].center) / state.bodies[body].radius
        stats.angular_error = max(stats.angular_error, load.bend * scale)
        stats.reach = max(stats.reach, min(reach, 2.0 * (state.body_nodes[assembly].assembly_size - 2)))
        stats.new_welds += load.age == 0.0 and joint.is_weld


@inline
def net_error_ratio(state: State, stats: IslandStats) -> float:
    """For an island's joints that are in no system.

    Joint error: E = max(mean, worst / WORST_JOINT_FACTOR) / (NET_ERROR τ).
    Droop: E = ½ angular error × reach / (TIP_DROOP τ).
    New welds, which have no measured error yet: E = their number⁴, as a cantilever's droop grows with its length⁴.
    """
    tuning = state.tuning
    guess = min(float(stats.new_welds) ** 4, (MAX_GUESS_WORK / (stats.joints * tuning.substeps)) ** 2)
    droop = stats.angular_error * 0.5 * stats.reach / (TIP_DROOP * tuning.sag)
    gap = max(stats.gap / stats.joints, stats.worst_gap / WORST_JOINT_FACTOR)
    return max(guess, droop, gap / (NET_ERROR * tuning.sag))
