"""A chunk as the one body that the solver moves."""

from __future__ import annotations

from ..runtime.access import part
from ..runtime.jit import inline, routine
from ..runtime.maths import cross, inverse, point_inertia, rotate_tensor, scaled
from ..runtime.records import Span
from ..runtime.vectors import IDENTITY, NO_INERTIA, ONES, ZERO, Sym, Vec
from ..state import DYNAMIC, NONE, Body, Chunk, State


@inline
def pieces_of(state: State, chunk: Chunk) -> Span[int]:
    return part(state.chunk_pieces, chunk.first_piece, chunk.piece_count)


@inline
def solved_body(state: State, index: int) -> Body:
    """What stands for a body in the solver."""
    row = state.body_nodes[index].chunk
    return state.chunks[row].body if row and state.bodies[index].role == DYNAMIC else state.bodies[index]


@inline
def frame_of(state: State, chunk: Chunk) -> Body:
    """The body that its pieces move with."""
    return chunk.body if chunk.anchor == NONE else state.bodies[chunk.anchor]


@inline
def lever_of(state: State, index: int) -> Vec:
    return state.bodies[index].center - solved_body(state, index).center


@inline
def velocity_at(body: Body, point: Vec) -> Vec:
    return body.linear_velocity + cross(body.angular_velocity, point - body.center)


@inline
def inertia_of(body: Body) -> Sym:
    return scaled(rotate_tensor(body.rotation, body.unit_inertia), body.mass)


@routine
def make_hub(state: State, chunk: Chunk) -> None:
    """From its pieces as they are, so a push on one of them, or a new mass, needs no other care."""
    hub, pieces = chunk.body, pieces_of(state, chunk)
    origin, moment, hub.mass = state.bodies[pieces[0]].center, ZERO, 0.0
    for i in range(len(pieces)):
        body = state.bodies[pieces[i]]
        moment += (body.center - origin) * body.mass
        hub.mass += body.mass
    hub.center, hub.rotation, hub.role, hub.trouble = origin + moment / hub.mass, IDENTITY, DYNAMIC, 0
    hub.linear_velocity = hub.acceleration = hub.force = hub.torque = ZERO
    hub.linear_freedom = hub.angular_freedom = ONES
    hub.linear_drag = hub.angular_drag = 0.0
    inertia, momentum = NO_INERTIA, ZERO
    for i in range(len(pieces)):
        body = state.bodies[pieces[i]]
        arm, own, share = body.center - hub.center, inertia_of(body), body.mass / hub.mass
        inertia += own + scaled(point_inertia(arm), body.mass)
        momentum += own * body.angular_velocity + cross(arm, body.linear_velocity) * body.mass
        hub.linear_velocity += body.linear_velocity * share
        hub.acceleration += body.acceleration * share
        hub.force += body.force
        hub.torque += body.torque + cross(arm, body.force + body.acceleration * body.mass)
        hub.linear_drag += body.linear_drag * share
        hub.angular_drag += body.angular_drag * share
        hub.linear_freedom *= body.linear_freedom
        hub.angular_freedom *= body.angular_freedom
    hub.unit_inertia = scaled(inertia, 1.0 / hub.mass)
    hub.linear_velocity *= hub.linear_freedom
    hub.angular_velocity = inverse(inertia) * momentum * hub.angular_freedom
