"""Where a body was at any time in the step just solved: on its predicted path, then straight to its end."""

from __future__ import annotations

from math import inf

from ..runtime.atomics import fetch_add
from ..runtime.jit import inline
from ..runtime.maths import clamp, cross, dot, highest, length, length_squared, lowest, rotate, spun
from ..runtime.vectors import ONES, Quat, Vec
from ..state import DYNAMIC, KINEMATIC, Body, CcdSweep, Collider, State
from .motion import turn_collider, whirl

ASTRAY = 0.15  # sizes from its predicted path; the next step's contacts take care of less


@inline
def _start(state: State, body: Body) -> Vec:
    return state.colliders[body.first_collider].position - state.colliders[body.first_collider].arm


@inline
def enlist(state: State, index: int, travel: Vec, rotation: Quat, spin: Vec) -> CcdSweep:
    """Make a body a stray, unless it is one. It began the step with this rotation, on this path."""
    flight = state.ccd_sweeps[index]
    if flight.stamp != state.step:
        flight.stamp, flight.impacts, flight.hit_time, flight.kink = state.step, 0, inf, 0.0
        flight.first_travel, flight.first_rotation, flight.first_spin, flight.travel = travel, rotation, spin, travel
        flight.place = fetch_add(state.ccd_count, 1)
        state.ccd_bodies[flight.place] = index
    return flight


@inline
def note_stray(state: State, index: int, moved: Vec, old_rotation: Quat, old_spin: Vec) -> None:
    """One turn is assumed: the moment at which the old velocity and the new one add up to the movement."""
    body = state.bodies[index]
    collider = state.colliders[body.first_collider]
    old, new = collider.travel - cross(old_spin, collider.arm), body.linear_velocity * state.timestep
    twirl = whirl(state, body, body.angular_velocity * state.timestep - old_spin)
    if state.body_nodes[index].first_hit < inf or length(moved - old) + twirl * body.radius > ASTRAY * body.size:
        flight, change = enlist(state, index, old, old_rotation, old_spin), length_squared(old - new)
        kink = clamp(dot(moved - new, old - new) / change, 0.0, 0.999) if change > 0.0 else 0.0
        flight.kink = flight.since = min(kink, state.body_nodes[index].blocked_at)
        flight.travel = (moved - old * flight.kink) / (1.0 - flight.kink)


@inline
def kink_of(state: State, index: int) -> float:
    return state.ccd_sweeps[index].kink if state.ccd_sweeps[index].stamp == state.step else 0.0


@inline
def motion_at(state: State, index: int, time: float) -> tuple[Vec, Quat, Vec, Vec]:
    """The centre of mass, the rotation, and the travel and spin of a whole step at that rate."""
    body, flight = state.bodies[index], state.ccd_sweeps[index]
    if time < kink_of(state, index):
        rotation = spun(flight.first_rotation, flight.first_spin * time)
        return _start(state, body) + flight.first_travel * time, rotation, flight.first_travel, flight.first_spin
    travel = flight.travel if flight.stamp == state.step else body.center - _start(state, body)
    spin = body.angular_velocity * (state.timestep if body.role == DYNAMIC or body.role == KINEMATIC else 0.0)
    return body.center - travel * (1.0 - time), spun(body.rotation, spin * (time - 1.0)), travel, spin


@inline
def stand_in(state: State, copy: Collider, begin: float, end: float) -> None:
    """Make a copy of a collider take that part of the step as its whole."""
    center, rotation, travel, spin = motion_at(state, copy.body, begin)
    arm = rotate(rotation, copy.offset)
    copy.position, copy.arm, copy.phase, copy.span = center + arm, arm, begin, end - begin
    copy.coast = copy.travel = (travel + cross(spin, arm)) * (end - begin)
    turn_collider(copy, rotation, spin * (end - begin))


@inline
def flight_bounds(state: State, index: int) -> tuple[Vec, Vec]:
    body, flight = state.bodies[index], state.ccd_sweeps[index]
    turning_point, reach = body.center - flight.travel * (1.0 - flight.kink), ONES * body.radius
    return lowest(turning_point, body.center) - reach, highest(turning_point, body.center) + reach
