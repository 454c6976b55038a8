"""Getting chunks ready for the solver, and moving their pieces with them afterwards."""

from __future__ import annotations

from math import inf

from ..bodies.chunks import frame_of, lever_of, make_hub, pieces_of, velocity_at
from ..bodies.crack_overlap import excuse_crumbling, play_of
from ..bodies.paths import note_stray
from ..bodies.tracks import aim
from ..graph.waking import add_edit, wake
from ..runtime.jit import inline, kernel, routine
from ..runtime.maths import conjugate, imaginary, length, length_squared, normalised, rotate
from ..runtime.vectors import ZERO, Quat
from ..state import DYNAMIC, KINEMATIC, NONE, WOKEN, Chunk, State
from .bonds import bonds_of, has_opened, holds, snap


@inline
def _follow_anchor(state: State, chunk: Chunk) -> None:
    anchor, pieces, bonds = state.bodies[chunk.anchor], pieces_of(state, chunk), bonds_of(state, chunk)
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i]]
        is_mooring = state.bodies[bond.bodies[0]].kind != state.bodies[bond.bodies[1]].kind
        if is_mooring and holds(state, bond) and has_opened(state, bond):
            snap(state, bond)
    if anchor.awake and anchor.kind == KINEMATIC:
        if anchor.track != NONE:
            aim(state, anchor)
        for i in range(len(pieces)):
            wake(state, pieces[i])


@kernel
def tow(state: State) -> None:
    """Give moored pieces the velocity of their anchors, as the step begins."""
    for row in range(1, state.chunk_count):
        if state.chunks[row].may_be_pulled:
            _follow_anchor(state, state.chunks[row])
    for i in range(state.awake_count):
        index = state.awake[i]
        body = state.bodies[index]
        if body.is_anchored and body.role == KINEMATIC:
            anchor = frame_of(state, state.chunks[state.body_nodes[index].chunk])
            state.pieces[index].surge = body.linear_velocity - velocity_at(anchor, body.center)
            body.linear_velocity, body.angular_velocity = velocity_at(anchor, body.center), anchor.angular_velocity
            body.path = 0.0


@inline
def _claim_room(state: State, chunk: Chunk) -> None:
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
def _stir(state: State, index: int) -> None:
    row, role = state.body_nodes[index].chunk, state.body_nodes[index].role
    if not row or role not in (DYNAMIC, KINEMATIC):
        return
    chunk = state.chunks[row]
    if chunk.stirred != state.step:
        chunk.stirred = state.step
        _claim_room(state, chunk)
        if chunk.anchor == NONE:
            make_hub(state, chunk)
        chunk.start_center, chunk.start_rotation = frame_of(state, chunk).center, frame_of(state, chunk).rotation
    if role == DYNAMIC:
        state.body_nodes[index].mass = chunk.body.mass


@kernel
def stir_chunks(state: State, retries: int) -> None:
    """Those that are awake, touched or pulled. The touches and the awake joints must be listed."""
    state.stress_node_count = state.stress_spring_count = 0
    for i in range(state.awake_count):
        _stir(state, state.awake[i])
    for i in range(state.awake_joint_count):
        for side in range(2):
            _stir(state, state.joints[state.awake_joints[i]].bodies[side])
    for i in range(state.touch_count):
        entry = state.active[state.touches[i]]
        _stir(state, entry.body_a)
        _stir(state, entry.body_b)
        on_a, on_b, index = lever_of(state, entry.body_a), lever_of(state, entry.body_b), entry.manifold
        play = play_of(state, entry, retries)
        while index != NONE:
            lever = state.chunk_offsets[index]
            lever.on_a, lever.on_b, lever.play = on_a, on_b, play * state.manifolds[index].size
            index = state.manifold_nodes[index].next


@inline
def _carry(state: State, chunk: Chunk, index: int, turn: Quat) -> None:
    frame, body, member = frame_of(state, chunk), state.bodies[index], state.body_nodes[index]
    start, old_rotation, old_spin = body.center, body.rotation, body.angular_velocity * state.timestep
    body.center = frame.center + rotate(turn, start - chunk.start_center)
    body.rotation = normalised(turn * old_rotation)
    body.position = body.center - rotate(body.rotation, body.local_center)
    body.linear_velocity, body.angular_velocity = velocity_at(frame, body.center), frame.angular_velocity
    if chunk.anchor != NONE:
        return
    body.path += length(body.center - start) + 2.0 * length(imaginary(turn)) * body.radius
    body.is_flying, body.trouble = frame.is_flying, body.trouble | frame.trouble
    leader = state.body_nodes[index - member.lead]
    if leader.placed_until > state.step:
        member.placed_until = leader.placed_until
    if leader.constraints or member.first_hit < inf:
        note_stray(state, index, body.center - start, old_rotation, old_spin)


@kernel
def carry_pieces(state: State) -> None:
    for i in range(state.touch_count):
        excuse_crumbling(state, state.active[state.touches[i]])
    for row in range(1, state.chunk_count):
        chunk = state.chunks[row]
        if chunk.stirred != state.step:
            continue
        frame, pieces = frame_of(state, chunk), pieces_of(state, chunk)
        turn = frame.rotation * conjugate(chunk.start_rotation)
        moves = length_squared(frame.linear_velocity) + length_squared(frame.angular_velocity) > 0.0
        for i in range(len(pieces)):
            body, piece = state.bodies[pieces[i]], state.pieces[pieces[i]]
            if moves or chunk.anchor == NONE:
                _carry(state, chunk, pieces[i], turn)
            body.force = body.torque = piece.surge = piece.knock = ZERO
            if body.is_anchored:
                body.moving = False
                if body.path == inf and body.awake:  # it stands in gusts
                    add_edit(state, pieces[i], WOKEN)


@kernel
def reseat_pieces(state: State) -> None:
    """Hits after the solver move single pieces. Their chunk goes as far as the one that was moved most."""
    for row in range(1, state.chunk_count):
        chunk = state.chunks[row]
        if chunk.struck != state.step:
            continue
        pieces, shift = pieces_of(state, chunk), ZERO
        for i in range(len(pieces)):
            moved = state.bodies[pieces[i]].center - state.pieces[pieces[i]].seat
            shift = moved if length_squared(moved) > length_squared(shift) else shift
        chunk.body.center += shift
        for i in range(len(pieces)):
            body = state.bodies[pieces[i]]
            body.center = state.pieces[pieces[i]].seat + shift
            body.position = body.center - rotate(body.rotation, body.local_center)
            body.linear_velocity, body.angular_velocity = (
                velocity_at(chunk.body, body.center),
                chunk.body.angular_velocity,
            )
