"""Preparing chunks for the solver, and moving their pieces with them afterwards."""

from __future__ import annotations

from math import inf

from ..bodies.paths import flag_for_ccd
from ..bodies.tracks import follow_track
from ..graph.chunks import build_chunk_body, frame_of, offset_in_chunk, pieces_of, velocity_at
from ..graph.cracks import allow_crack_overlap, crack_overlap
from ..graph.waking import add_edit, wake
from ..runtime.decorators import inline, kernel, routine
from ..runtime.maths import conjugate, imaginary, length, length_squared, normalised, rotate
from ..runtime.vectors import ZERO, Quat
from ..state import DYNAMIC, KINEMATIC, NONE, WOKEN, Body, Chunk, State
from .bonds import bonds_of, holds, is_pulled_apart, overload_bond


@inline
def _match_velocity(body: Body, frame: Body) -> None:
    body.linear_velocity, body.angular_velocity = velocity_at(frame, body.center), frame.angular_velocity


@inline
def _follow_anchor(state: State, chunk: Chunk) -> None:
    """Break the bonds to anchors that have moved away, and wake the pieces if the chunk's own anchor moves."""
    anchor, pieces, bonds = state.bodies[chunk.anchor], pieces_of(state, chunk), bonds_of(state, chunk)
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i]]
        is_to_anchor = state.bodies[bond.bodies[0]].kind != state.bodies[bond.bodies[1]].kind
        if is_to_anchor and holds(state, bond) and is_pulled_apart(state, bond):
            overload_bond(state, bond)
    if anchor.awake and anchor.kind == KINEMATIC:
        if anchor.track != NONE:
            follow_track(state, anchor)
        for i in range(len(pieces)):
            wake(state, pieces[i])


@kernel
def follow_anchors(state: State) -> None:
    """Give anchored pieces their anchor's velocity as the step begins. The change in it will load their bonds."""
    for row in range(1, state.chunk_count):
        if state.chunks[row].has_kinematic_anchor:
            _follow_anchor(state, state.chunks[row])
    for i in range(state.awake_count):
        index = state.awake[i]
        body = state.bodies[index]
        if body.is_anchored and body.role == KINEMATIC:
            anchor = frame_of(state, state.chunks[state.body_nodes[index].chunk])
            state.pieces[index].relative_velocity = body.linear_velocity - velocity_at(anchor, body.center)
            _match_velocity(body, anchor)
            body.path = 0.0


@inline
def _reserve_network(state: State, chunk: Chunk) -> None:
    """Rows for the largest spring network that the chunk can have in this step."""
    pieces, chunk.manifold_count = pieces_of(state, chunk), 0
    for i in range(len(pieces)):
        edge = state.bodies[pieces[i]].first_edge
        while edge != NONE:
            index, edge = state.pairs[edge >> 1].manifold, state.pairs[edge >> 1].next_edge[edge & 1]
            while index != NONE:
                chunk.manifold_count, index = chunk.manifold_count + 1, state.manifold_nodes[index].next
    chunk.first_node, chunk.first_spring = state.stress_node_count, state.stress_spring_count
    state.stress_node_count += chunk.piece_count + chunk.manifold_count + 1
    state.stress_spring_count += chunk.piece_count + chunk.manifold_count + chunk.bond_count


@routine
def _activate(state: State, index: int) -> None:
    """Prepare a body's chunk, if it has one, once in a step."""
    row, role = state.body_nodes[index].chunk, state.body_nodes[index].role
    if not row or role not in (DYNAMIC, KINEMATIC):
        return
    chunk = state.chunks[row]
    if chunk.active_pass != state.pass_number:
        chunk.active_pass = state.pass_number
        _reserve_network(state, chunk)
        if chunk.anchor == NONE:
            build_chunk_body(state, chunk)
        chunk.start_center, chunk.start_rotation = frame_of(state, chunk).center, frame_of(state, chunk).rotation
    if role == DYNAMIC:
        state.body_nodes[index].mass = chunk.body.mass


@inline
def _activate_present(state: State, index: int) -> None:
    if not state.body_nodes[index].is_parked:
        _activate(state, index)


@inline
def _activate_under_soft_bodies(state: State) -> None:
    world = state.soft
    for place in range(world.awake_count):
        soft = world.bodies[world.awake[place]]
        for i in range(soft.pairs.first, soft.pairs.first + soft.pairs.count):
            _activate_present(state, state.colliders[world.pairs[i].collider].body)
        for i in range(soft.pins.first, soft.pins.first + soft.pins.count * soft.has_body_pins):
            if world.particles[world.pins[i]].holder >= 0:
                _activate_present(state, world.particles[world.pins[i]].holder)


@kernel
def prepare_chunks(state: State, retries: int) -> None:
    """Sum the chunk body of each chunk that is awake, touched or jointed, and refer its manifolds to that body.

    The touching pairs and the awake joints must have been listed.
    """
    state.stress_node_count = state.stress_spring_count = 0
    for i in range(state.awake_count):
        _activate(state, state.awake[i])
    for i in range(state.awake_joint_count):
        for side in range(2):
            _activate(state, state.joints[state.awake_joints[i]].bodies[side])
    _activate_under_soft_bodies(state)
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        _activate(state, entry.body_a)
        _activate(state, entry.body_b)
        on_a, on_b, index = offset_in_chunk(state, entry.body_a), offset_in_chunk(state, entry.body_b), entry.manifold
        overlap = crack_overlap(state, entry, retries)
        while index != NONE:
            offsets = state.chunk_offsets[index]
            offsets.on_a, offsets.on_b, offsets.allowed_overlap = on_a, on_b, overlap * state.manifolds[index].size
            offsets.impact_friction, index = ZERO, state.manifold_nodes[index].next


@inline
def _move_piece(state: State, chunk: Chunk, index: int, turn: Quat) -> None:
    """Apply its chunk's rigid motion in this step: x = c + R (x₀ − c₀), with R given by `turn`."""
    frame, body, body_node = frame_of(state, chunk), state.bodies[index], state.body_nodes[index]
    start, old_rotation, old_spin = body.center, body.rotation, body.angular_velocity * state.timestep
    body.center = frame.center + rotate(turn, start - chunk.start_center)
    body.rotation = normalised(turn * old_rotation)
    body.position = body.center - rotate(body.rotation, body.local_center)
    _match_velocity(body, frame)
    if chunk.anchor != NONE:
        return
    body.path += length(body.center - start) + 2.0 * length(imaginary(turn)) * body.radius
    body.is_flying, body.trouble = frame.is_flying, body.trouble | frame.trouble
    leader = state.body_nodes[index - body_node.leader_offset]
    if leader.placed_until > state.step:
        body_node.placed_until = leader.placed_until
    if leader.constraints or body_node.first_hit < inf:
        flag_for_ccd(state, index, body.center - start, old_rotation, old_spin)


@kernel
def move_pieces(state: State) -> None:
    """Once the step is kept, move the pieces of each active chunk with its chunk body or its anchor."""
    for i in range(state.touch_count):
        allow_crack_overlap(state, state.active[state.touches[i]])
    for row in range(1, state.chunk_count):
        chunk = state.chunks[row]
        if chunk.active_pass != state.pass_number:
            continue
        frame, pieces = frame_of(state, chunk), pieces_of(state, chunk)
        turn = frame.rotation * conjugate(chunk.start_rotation)
        moves = length_squared(frame.linear_velocity) + length_squared(frame.angular_velocity) > 0.0
        for i in range(len(pieces)):
            body, piece = state.bodies[pieces[i]], state.pieces[pieces[i]]
            if moves or chunk.anchor == NONE:
                _move_piece(state, chunk, pieces[i], turn)
            piece.relative_velocity = piece.ccd_impulse = ZERO
            if not (state.is_split and body.awake):
                body.force = body.torque = ZERO
            if body.is_anchored:
                body.moving = False
                if body.path == inf and body.awake:  # turbulence keeps it awake
                    add_edit(state, pieces[i], WOKEN)


@kernel
def realign_pieces(state: State) -> None:
    """Make chunks rigid again after CCD, which moves single pieces. Each goes as far as its piece that moved most."""
    for row in range(1, state.chunk_count):
        chunk = state.chunks[row]
        if chunk.ccd_pass != state.pass_number:
            continue
        pieces, shift = pieces_of(state, chunk), ZERO
        for i in range(len(pieces)):
            moved = state.bodies[pieces[i]].center - state.pieces[pieces[i]].center_before_ccd
            shift = moved if length_squared(moved) > length_squared(shift) else shift
        chunk.body.center += shift
        for i in range(len(pieces)):
            body = state.bodies[pieces[i]]
            body.center = state.pieces[pieces[i]].center_before_ccd + shift
            body.position = body.center - rotate(body.rotation, body.local_center)
            _match_velocity(body, chunk.body)
