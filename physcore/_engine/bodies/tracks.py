"""Kinematic bodies that follow keyed poses."""

from __future__ import annotations

from ..runtime.decorators import inline
from ..runtime.elementary import atan2
from ..runtime.intrinsics import part
from ..runtime.maths import conjugate, imaginary, length, rotate, spun
from ..runtime.vectors import ZERO, Quat, Vec
from ..state import Body, State


@inline
def angle_between(start: Quat, end: Quat) -> Vec:
    """The rotation vector, in world axes, of the short way round."""
    turn = end * conjugate(start)
    sine = length(imaginary(turn))
    if sine == 0.0:
        return ZERO
    return imaginary(turn) * ((2.0 if turn.w >= 0.0 else -2.0) * atan2(sine, abs(turn.w)) / sine)


@inline
def follow_track(state: State, body: Body) -> bool:
    """Give the body the velocity that reaches its pose at the end of the step. Returns whether keys lie ahead.

    Between keys, the position is interpolated linearly and the rotation by slerp.
    """
    track = state.tracks[body.track]
    keys, time = part(state.keys, track.first_key, track.key_count), state.time + state.timestep
    low, high = 0, len(keys) - 1
    while low < high:
        middle = (low + high + 1) >> 1
        if keys[middle].time <= time:
            low = middle
        else:
            high = middle - 1
    before = keys[low]
    track.goal_position, track.goal_rotation = before.position, before.rotation
    if low + 1 < len(keys) and time > before.time:
        after = keys[low + 1]
        share = (time - before.time) / (after.time - before.time)
        track.goal_position += (after.position - before.position) * share
        angle = angle_between(before.rotation, after.rotation)
        if length(angle) > 0.0:
            track.goal_rotation = spun(before.rotation, angle * share)
    if track.has_parent:
        track.goal_position = track.origin + rotate(track.frame, track.goal_position)
        track.goal_rotation = track.frame * track.goal_rotation
    center = track.goal_position + rotate(track.goal_rotation, body.local_center)
    body.linear_velocity = (center - body.center) / state.timestep
    body.angular_velocity = angle_between(body.rotation, track.goal_rotation) / state.timestep
    return low + 1 < len(keys)
