"""The forces on each piece of a chunk, its inertia included."""

from __future__ import annotations

from ...bodies.chunks import inertia_of, pieces_of, velocity_at
from ...runtime.access import part
from ...runtime.jit import inline
from ...runtime.maths import cross, inverse, length, rotate, scaled
from ...runtime.records import Span
from ...runtime.vectors import ZERO
from ...state import KINEMATIC, NONE, Chunk, SpatialVector, State, StressNode, StressSpring
from .contacts import feel_contacts
from .nodes import push, strike, unload

FAINT = 1e-9  # m/s; a smaller difference between two velocities is rounding


@inline
def _feel_joints(state: State, index: int, load: SpatialVector) -> None:
    edge, rotation = state.body_nodes[index].first_joint, state.bodies[index].rotation
    while edge != NONE:
        joint, carried, side = state.joints[edge >> 1], state.joint_loads[edge >> 1], edge & 1
        if joint.color != NONE and not joint.grounded[side]:
            sign = 1.0 if side else -1.0
            push(load, rotate(rotation, joint.anchor_b if side else joint.anchor_a), carried.force * sign)
            load.angular += carried.torque * sign
        edge = joint.next_edge[side]


@inline
def _feel_own_motion(state: State, chunk: Chunk, index: int, knot: StressNode) -> None:
    """A piece whose velocity is not its chunk's has been struck, or its anchor has changed speed."""
    body, piece, load = state.bodies[index], state.pieces[index], knot.load
    surge = piece.surge
    if chunk.anchor == NONE:
        surge, spin = body.linear_velocity - velocity_at(chunk.body, body.center), chunk.body.angular_velocity
        load.linear -= cross(spin, cross(spin, body.center - chunk.body.center)) * body.mass
        load.angular -= cross(spin, inertia_of(body) * spin)
    elif state.bodies[chunk.anchor].kind == KINEMATIC:
        load.linear += surge * (body.mass / state.timestep)
        surge = ZERO
    blow = surge * body.mass + piece.knock
    if length(blow) > FAINT * body.mass:
        strike(chunk, body, knot, blow, ZERO)


@inline
def _balance(state: State, chunk: Chunk, knots: Span[StressNode]) -> None:
    """What is left over accelerates a free chunk, and each piece holds back by its own inertia."""
    hub, pieces, total = chunk.body, pieces_of(state, chunk), knots[len(knots) - 1].load
    center = hub.center - state.bodies[pieces[0]].center
    for i in range(len(knots) - 1):
        push(total, knots[i].arm - center, knots[i].load.linear)
        total.angular += knots[i].load.angular
    linear, angular = total.linear / hub.mass, inverse(scaled(hub.unit_inertia, hub.mass)) * total.angular
    for i in range(len(pieces)):
        body = state.bodies[pieces[i]]
        knots[i].load.linear -= (linear + cross(angular, knots[i].arm - center)) * body.mass
        knots[i].load.angular -= inertia_of(body) * angular


@inline
def gather_forces(
    state: State, chunk: Chunk, knots: Span[StressNode], joists: Span[StressSpring]
) -> tuple[Span[StressNode], int]:
    """Returns the knots in use, and the number of joists, which are all contacts."""
    pieces, chunk.hardest = pieces_of(state, chunk), 0.0
    for i in range(len(pieces)):
        body, sag, knot = state.bodies[pieces[i]], state.pieces[pieces[i]].sag, knots[i]
        knot.arm = body.center - state.bodies[pieces[0]].center
        knot.sag.linear, knot.sag.angular = rotate(body.rotation, sag.linear), rotate(body.rotation, sag.angular)
        if body.is_anchored and not state.has_fields_or_areas:
            body.acceleration = state.gravity * body.gravity_scale
        unload(knot)
        knot.load.linear, knot.load.angular = body.acceleration * body.mass + body.force, body.torque
        _feel_joints(state, pieces[i], knot.load)
        _feel_own_motion(state, chunk, pieces[i], knot)
    count, contacts = feel_contacts(state, chunk, knots, joists)
    ground = knots[count]
    ground.arm = ground.sag.linear = ground.sag.angular = ZERO
    unload(ground)
    if chunk.anchor == NONE:
        _balance(state, chunk, part(knots, 0, count + 1))
    return part(knots, 0, count + 1), contacts
