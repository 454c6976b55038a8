"""Keyed poses, and the kinematic bodies that follow them."""

from __future__ import annotations

from typing import Any

from ..runtime.decorators import inline
from ..runtime.elementary import atan2
from ..runtime.intrinsics import part
from ..runtime.maths import conjugate, imaginary, length, rotate, spun
from ..runtime.records import Span
from ..runtime.vectors import ZERO, Quat, Vec
from ..state import Body, State, Track


@inline
def angle_between(start: Quat, end: Quat) -> Vec:
    """The rotation vector, in world axes, of the short way round."""
    turn = end * conjugate(start)
    sine = length(imaginary(turn))
    if sine == 0.0:
        return ZERO
    return imaginary(turn) * ((2.0 if turn.w >= 0.0 else -2.0) * atan2(sine, abs(turn.w)) / sine)


@inline
def key_before(keys: Span[Any], time: float) -> int:
    """The last key up to that time, or else the first, by bisection."""
    low, high = 0, len(keys) - 1
    while low < high:
        middle = (low + high + 1) >> 1
        if keys[middle].time <= time:
            low = middle
        else:
            high = middle - 1
    return low


@inline
def pose_on(state: State, track: Track, time: float) -> tuple[Vec, Quat]:
    """In its parent's frame. Between keys, the position is interpolated linearly and the rotation by slerp."""
    keys = part(state.keys, track.first_key, track.key_count)
    low = key_before(keys, time)
    before = keys[low]
    if low + 1 == len(keys) or time <= before.time:
        return before.position, before.rotation
    after = keys[low + 1]
    share, angle = (time - before.time) / (after.time - before.time), angle_between(before.rotation, after.rotation)
    rotation = spun(before.rotation, angle * share) if length(angle) > 0.0 else before.rotation
    return before.position + (after.position - before.position) * share, rotation


@inline
def follow_track(state: State, body: Body) -> bool:
    """Give the body the velocity that reaches its pose at the end of the step. Returns whether keys lie ahead."""
    track, time = state.tracks[body.track], state.time + state.timestep
    track.goal_position, track.goal_rotation = pose_on(state, track, time)
    if track.has_parent:
        track.goal_position = track.origin + rotate(track.frame, track.goal_position)
        track.goal_rotation = track.frame * track.goal_rotation
    center = track.goal_position + rotate(track.goal_rotation, body.local_center)
    body.linear_velocity = (center - body.center) / state.timestep
    body.angular_velocity = angle_between(body.rotation, track.goal_rotation) / state.timestep
    return track.key_count > 1 and time < state.keys[track.first_key + track.key_count - 1].time
