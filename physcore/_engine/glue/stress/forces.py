"""The loads on each piece of a chunk, inertial forces included (d'Alembert's principle)."""

from __future__ import annotations

from ...graph.chunks import inertia_of, pieces_of, share_a_chunk, velocity_at
from ...runtime.decorators import inline
from ...runtime.intrinsics import part
from ...runtime.maths import cross, inverse, length, rotate, scaled
from ...runtime.records import Span
from ...runtime.vectors import ZERO
from ...state import KINEMATIC, NONE, Chunk, SpatialVector, State, StressNode, StressSpring
from .contacts import add_contacts
from .nodes import add_force, clear_loads, set_impact

VELOCITY_EPSILON = 1e-9  # m/s; a smaller difference between two velocities is rounding


@inline
def _add_joint_loads(state: State, index: int, load: SpatialVector) -> None:
    edge, rotation = state.body_nodes[index].first_joint, state.bodies[index].rotation
    while edge != NONE:
        joint, carried, side = state.joints[edge >> 1], state.joint_loads[edge >> 1], edge & 1
        is_inner = joint.bodies[0] != joint.bodies[1] and share_a_chunk(state, joint.bodies[0], joint.bodies[1])
        if joint.color != NONE and not (joint.grounded[side] or is_inner):
            sign = 1.0 if side else -1.0
            add_force(load, rotate(rotation, joint.anchor_b if side else joint.anchor_a), carried.force * sign)
            load.angular += carried.torque * sign
        edge = joint.next_edge[side]


@inline
def _add_inertial_loads(state: State, chunk: Chunk, index: int, node: StressNode) -> None:
    """The centrifugal and gyroscopic loads in a free chunk, or −m a on an accelerating anchor.

    Any other difference between a piece's velocity and its chunk's comes from an impulse, and counts as an impact.
    """
    body, piece, load = state.bodies[index], state.pieces[index], node.load
    relative = piece.relative_velocity
    if chunk.anchor == NONE:
        relative, spin = body.linear_velocity - velocity_at(chunk.body, body.center), chunk.body.angular_velocity
        load.linear -= cross(spin, cross(spin, body.center - chunk.body.center)) * body.mass
        load.angular -= cross(spin, inertia_of(body) * spin)
    elif state.bodies[chunk.anchor].kind == KINEMATIC:
        load.linear += relative * (body.mass / state.timestep)
        relative = ZERO
    impulse = relative * body.mass + piece.ccd_impulse
    if length(impulse) > VELOCITY_EPSILON * body.mass:
        set_impact(chunk, body, node, impulse, ZERO)


@inline
def _apply_inertia_relief(state: State, chunk: Chunk, nodes: Span[StressNode]) -> None:
    """Balance a free chunk's net load by each piece's inertia: f −= m (a + α × r), and τ −= I α."""
    chunk_body, pieces, total = chunk.body, pieces_of(state, chunk), nodes[len(nodes) - 1].load
    center = chunk_body.center - state.bodies[pieces[0]].center
    for i in range(len(nodes) - 1):
        add_force(total, nodes[i].offset - center, nodes[i].load.linear)
        total.angular += nodes[i].load.angular
    linear = total.linear / chunk_body.mass
    angular = inverse(scaled(chunk_body.unit_inertia, chunk_body.mass)) * total.angular
    for i in range(len(pieces)):
        body = state.bodies[pieces[i]]
        nodes[i].load.linear -= (linear + cross(angular, nodes[i].offset - center)) * body.mass
        nodes[i].load.angular -= inertia_of(body) * angular


@inline
def gather_loads(
    state: State, chunk: Chunk, nodes: Span[StressNode], springs: Span[StressSpring]
) -> tuple[Span[StressNode], int]:
    """Fill the nodes, with the last step's displacements. Returns those in use, and the count of contact springs."""
    pieces, chunk.peak_impact = pieces_of(state, chunk), 0.0
    for i in range(len(pieces)):
        body, displacement, node = state.bodies[pieces[i]], state.pieces[pieces[i]].displacement, nodes[i]
        node.offset = body.center - state.bodies[pieces[0]].center
        node.displacement.linear = rotate(body.rotation, displacement.linear)
        node.displacement.angular = rotate(body.rotation, displacement.angular)
        if body.is_anchored and not state.has_fields_or_areas:
            body.acceleration = state.gravity * body.gravity_scale
        clear_loads(node)
        node.load.linear, node.load.angular = body.acceleration * body.mass + body.force, body.torque
        if state.soft.body_count:
            node.load.linear += state.soft.rigid_bodies[pieces[i]].force
            node.load.angular += state.soft.rigid_bodies[pieces[i]].torque
        _add_joint_loads(state, pieces[i], node.load)
        _add_inertial_loads(state, chunk, pieces[i], node)
    count, contacts = add_contacts(state, chunk, nodes, springs)
    nodes, ground = part(nodes, 0, count + 1), nodes[count]
    ground.offset = ground.displacement.linear = ground.displacement.angular = ZERO
    clear_loads(ground)
    if chunk.anchor == NONE:
        _apply_inertia_relief(state, chunk, nodes)
    return nodes, contacts
