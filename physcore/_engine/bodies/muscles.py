"""Limb joints: muscles that turn them as their bodies' tracks do, and limits that give way to a pose.

Before each step, both are written into the joint's three angular axes. The solver sees only springs and limits.
"""

from __future__ import annotations

from math import inf, tau

from ..graph.waking import add_edit
from ..runtime.decorators import inline, kernel, routine
from ..runtime.elementary import atan2
from ..runtime.intrinsics import part
from ..runtime.maths import conjugate, highest, length, lowest, nearest_whole, rotate, sqrt, unrotate
from ..runtime.vectors import IDENTITY, ONES, ZERO, Quat, Vec
from ..state import AXES, DYNAMIC, NONE, TWIST, WOKEN, Joint, JointAxis, Limb, PoseKey, State
from .tracks import key_before, pose_on

MIN_TONE = 0.01  # a muscle with less has no force that float32 could show
MAX_SWING = 2.4  # rad; nearer a half turn, the angles are too unsteady for limits to close on them
MIN_SLACK = 1e-4  # rad; a hinge that is nearer its plane is locked in it


@routine
def _angles(joint: Joint, rotation_a: Quat, rotation_b: Quat) -> Vec:
    """As in `solver/joints/angles.py`."""
    q = conjugate(rotation_a * joint.frame_a) * (rotation_b * joint.frame_b)
    cosine, sine = sqrt(q.w * q.w + q.x * q.x), sqrt(q.y * q.y + q.z * q.z)
    scale = 2.0 * atan2(sine, cosine) / (sine * cosine) if sine * cosine > 0.0 else 0.0
    twist = 2.0 * atan2(-q.x if q.w < 0.0 else q.x, abs(q.w))
    return Vec(twist, (q.w * q.y - q.x * q.z) * scale, (q.w * q.z + q.x * q.y) * scale)


@inline
def _short_way(change: Vec) -> Vec:
    return Vec(change.x - tau * nearest_whole(change.x / tau), change.y, change.z)


@inline
def _has_tracks(state: State, joint: Joint) -> bool:
    """On both bodies, and in one frame."""
    a, b = state.bodies[joint.bodies[0]].track, state.bodies[joint.bodies[1]].track
    if a == NONE or b == NONE or joint.grounded[0] or joint.grounded[1]:
        return False
    one, other = state.tracks[a], state.tracks[b]
    return one.has_parent == other.has_parent and one.parent == other.parent


@routine
def _goal(state: State, joint: Joint, time: float) -> Vec:
    """The angles that the tracks give it."""
    on_a, on_b = state.tracks[state.bodies[joint.bodies[0]].track], state.tracks[state.bodies[joint.bodies[1]].track]
    return _angles(joint, pose_on(state, on_a, time)[1], pose_on(state, on_b, time)[1])


@routine
def _anchor_at_key(state: State, joint: Joint, key: PoseKey) -> Vec:
    a, b = state.bodies[joint.bodies[0]], state.bodies[joint.bodies[1]]
    origin, rotation = pose_on(state, state.tracks[a.track], key.time)
    anchor = key.position + rotate(key.rotation, b.local_center + joint.anchor_b)
    return unrotate(rotation, anchor - origin) - a.local_center


@inline
def _anchor(state: State, joint: Joint, time: float) -> Vec:
    """Where the tracks put B's anchor on A. Only keys count: between them, each body takes a chord of its arc."""
    track = state.tracks[state.bodies[joint.bodies[1]].track]
    keys = part(state.keys, track.first_key, track.key_count)
    low = key_before(keys, time)
    before = _anchor_at_key(state, joint, keys[low])
    if low + 1 == len(keys) or time <= keys[low].time:
        return before
    share = (time - keys[low].time) / (keys[low + 1].time - keys[low].time)
    return before + (_anchor_at_key(state, joint, keys[low + 1]) - before) * share


@inline
def _slack(slack: Vec, beyond: Vec, goal_beyond: Vec) -> Vec:
    """A ratchet: it closes as the limb comes back, and opens only for the goal."""
    s = highest(lowest(slack, beyond), goal_beyond)
    return Vec(s.x if s.x > MIN_SLACK else 0.0, s.y if s.y > MIN_SLACK else 0.0, s.z if s.z > MIN_SLACK else 0.0)


@inline
def _set_axis(axis: JointAxis, lower: float, upper: float, rest: float, stiffness: float, damping: float) -> None:
    axis.lower, axis.upper, axis.locked = lower, upper, lower == upper
    axis.rest, axis.stiffness, axis.damping = rest, stiffness, damping


@inline
def _aim(state: State, index: int, joint: Joint, limb: Limb) -> None:
    """torque = k (goal - angle) + c (goal's rate - rate), with k ∝ tone⁴ and c ∝ tone², so that ζ stays the same."""
    a, b, dt = state.bodies[joint.bodies[0]], state.bodies[joint.bodies[1]], state.timestep
    tone = b.tone if b.tone > MIN_TONE else 0.0
    angles = _angles(
        joint, IDENTITY if joint.grounded[0] else a.rotation, IDENTITY if joint.grounded[1] else b.rotation
    )
    goal, rate, least, most = ZERO, ZERO, ONES * inf, ONES * -inf
    if (tone > 0.0 or limb.is_placed) and _has_tracks(state, joint):
        limb.shift = _anchor(state, joint, state.time) - limb.anchor
        if tone > 0.0:
            before, after = _goal(state, joint, state.time), _goal(state, joint, state.time + dt)
            rate, least, most = _short_way(after - before) / dt, lowest(before, after), highest(before, after)
            goal = before + rate * (0.5 * dt)
    if limb.is_placed:
        limb.slack_below = limb.slack_above = ONES * tau
    if angles.y * angles.y + angles.z * angles.z < MAX_SWING * MAX_SWING:
        limb.slack_below = _slack(limb.slack_below, limb.lower - angles, limb.lower - least)
        limb.slack_above = _slack(limb.slack_above, angles - limb.upper, most - limb.upper)
    limb.is_placed, joint.anchor_a = False, limb.anchor + limb.shift
    state.joint_loads[index].twist, state.joint_loads[index].turns = angles.x, 0.0

    stiffness, damping = limb.stiffness * (tone * tone) * (tone * tone), limb.damping * (tone * tone)
    rest = angles + _short_way(goal - angles) if limb.upper.x - limb.lower.x > tau else goal
    rest += rate * (damping / stiffness if stiffness > 0.0 else 0.0)
    lower, upper, first = limb.lower - limb.slack_below, limb.upper + limb.slack_above, AXES * index + TWIST
    _set_axis(state.joint_axes[first], lower.x, upper.x, rest.x, stiffness, damping + limb.viscosity)
    _set_axis(state.joint_axes[first + 1], lower.y, upper.y, rest.y, stiffness, damping + limb.viscosity)
    _set_axis(state.joint_axes[first + 2], lower.z, upper.z, rest.z, stiffness, damping + limb.viscosity)
    if b.role == DYNAMIC and stiffness * length(rate) > 0.0:
        b.path += length(rate) * dt * b.radius
        if not b.awake:
            add_edit(state, joint.bodies[1], WOKEN)


@kernel
def aim_muscles(state: State) -> None:
    for i in range(state.joint_count):
        if state.limbs[i].is_used and state.joints[i].attached:
            _aim(state, i, state.joints[i], state.limbs[i])
