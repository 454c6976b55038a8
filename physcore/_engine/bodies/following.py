"""Dynamic bodies that are pulled towards their tracks.

The pull is a critically damped controller, whose acceleration is capped and held for the step. To the solver it is one
more kind of gravity, so contacts always win, and a body that is pressed to a wall rests there as it would on a floor.
"""

from __future__ import annotations

from ..graph.waking import add_edit
from ..runtime.decorators import inline, kernel, routine
from ..runtime.elementary import expm1
from ..runtime.maths import cross, length, rotate, shortened, spun, sqrt, unrotate
from ..runtime.vectors import ZERO, Quat, Vec
from ..state import CONTACT_BEGIN, DYNAMIC, KINEMATIC, NONE, WOKEN, Body, State
from .tracks import angle_between, pose_on

FULL_RATE = 60.0  # 1/s: the controller's ω at a strength of 1. It goes with the cube of the strength.


@inline
def is_following(body: Body) -> bool:
    return body.follow_strength > 0.0 and body.track != NONE and body.role == DYNAMIC and not body.has_let_go


@inline
def _parent_pose(state: State, parent: Body, seconds: float) -> tuple[Vec, Quat]:
    """So long from now: on its own track, or else going on as it is going."""
    if parent.kind == KINEMATIC and parent.track != NONE and not state.tracks[parent.track].has_parent:
        return pose_on(state, state.tracks[parent.track], state.time + seconds)
    seconds *= parent.role == DYNAMIC or parent.role == KINEMATIC
    turn = parent.angular_velocity * seconds
    rotation = spun(parent.rotation, turn) if length(turn) > 0.0 else parent.rotation
    return parent.center + parent.linear_velocity * seconds - rotate(rotation, parent.local_center), rotation


@routine
def _goal(state: State, body: Body, seconds: float) -> tuple[Vec, Quat]:
    """Where its track puts its centre of mass and its rotation, so long from now."""
    track = state.tracks[body.track]
    position, rotation = pose_on(state, track, state.time + seconds)
    if track.has_parent:
        origin, frame = _parent_pose(state, state.bodies[track.parent], seconds)
        position, rotation = origin + rotate(frame, position), frame * rotation
    return position + rotate(rotation, body.local_center), rotation


@routine
def _control(error: Vec, lag: Vec, corner: Vec, strength: float, cap: float, dt: float) -> tuple[Vec, Vec]:
    """A change of velocity for now, and an acceleration for the step. Both poles lie at exp(-ω dt).

    `lag` is the goal's velocity less the body's, and `corner` how much the goal's has just changed. A body that is
    keeping up takes the corner at once, as a kinematic one does. One that is far off closes no faster than it can stop.
    """
    lost = -expm1(-FULL_RATE * strength * strength * strength * dt)
    damping, rate = lost * (4.0 - lost) / (2.0 * dt), 2.0 * lost / ((4.0 - lost) * dt)
    approach, jump = shortened(error * rate, sqrt(cap * length(error))), corner * strength
    if length(lag - jump) < length(lag) and length(lag - jump + approach) * damping < cap:
        return jump, (lag - jump + approach) * damping
    return ZERO, shortened((lag + approach) * damping, cap)


@inline
def _aim(state: State, index: int) -> None:
    body, dt = state.bodies[index], state.timestep
    before, was_turned = _goal(state, body, -dt)
    center, rotation = _goal(state, body, 0.0)
    after, will_turn = _goal(state, body, dt)
    if length(center - body.center) > body.let_go_distance:
        body.has_let_go = True
        add_edit(state, index, WOKEN)
        return
    track, velocity, spin = state.tracks[body.track], (after - center) / dt, angle_between(rotation, will_turn) / dt
    travel = (length(velocity) + length(spin) * body.radius) * dt
    stirs = travel > 0.0 or (track.has_parent and state.bodies[track.parent].awake)
    track.goal_position = after

    strength, free = body.follow_strength * body.follow_position, body.linear_freedom
    error, lag, corner = center - body.center, velocity - body.linear_velocity, velocity - (center - before) / dt
    is_new = state.body_nodes[index].placed_until == state.step  # if it is at rest, it joins its track as at a corner
    corner = velocity if is_new and length(body.linear_velocity) == 0.0 else corner
    cap = body.follow_acceleration * strength
    jump, track.pull = _control(error * free, lag * free, corner * free, strength, cap, dt)
    if not (body.awake or stirs):
        return
    if not body.awake:
        add_edit(state, index, WOKEN)
    body.linear_velocity += jump
    body.path += travel

    strength, free = body.follow_strength * body.follow_rotation, body.angular_freedom
    error, lag = angle_between(body.rotation, rotation), spin - body.angular_velocity
    corner, cap = spin - angle_between(was_turned, rotation) / dt, body.follow_acceleration * strength / body.radius
    corner = spin if is_new and length(body.angular_velocity) == 0.0 else corner
    jump, turning = _control(error * free, lag * free, corner * free, strength, cap, dt)
    body.angular_velocity += jump
    own = unrotate(body.rotation, body.angular_velocity)
    torque = body.unit_inertia * unrotate(body.rotation, turning) + cross(own, body.unit_inertia * own) * strength
    body.torque += rotate(body.rotation, torque) * body.mass


@kernel
def aim_followers(state: State) -> None:
    """Before a step: find each one's pull, and wake those whose goals move."""
    for i in range(len(state.followers)):
        body = state.bodies[state.followers[i]]
        if body.track != NONE:
            state.tracks[body.track].pull = ZERO
        if is_following(body):
            _aim(state, state.followers[i])


@inline
def apply_pull(state: State, body: Body) -> None:
    """After areas and fields. It cancels them, gravity and damping in step with its strength, or the body would sag."""
    left = 1.0 - body.follow_strength * body.follow_position
    body.acceleration = body.acceleration * left + state.tracks[body.track].pull
    body.linear_drag *= left
    body.angular_drag *= 1.0 - body.follow_strength * body.follow_rotation


@kernel
def let_go_when_hit(state: State) -> None:
    for i in range(state.event_count.value):
        event = state.events[i]
        for side in range(2 if event.kind == CONTACT_BEGIN else 0):
            body = state.bodies[event.b if side else event.a]
            if is_following(body) and event.speed > body.let_go_speed:
                body.has_let_go = True
