"""All that the core knows of glue: no other file below `glue/` reads its tables, only the `is_anchored` flags.

Glued bodies, the *pieces*, keep their own rows, colliders and pairs. The solver moves each *chunk* of them as one rigid
*chunk body*, whose slot, colors and loads are kept by one piece, its *leader*.
"""

from __future__ import annotations

from typing import Any

from ..runtime.decorators import inline, routine
from ..runtime.intrinsics import gather, part
from ..runtime.maths import cross, inverse, point_inertia, rotate_tensor, scaled
from ..runtime.records import Span
from ..runtime.vectors import IDENTITY, NO_INERTIA, ONES, ZERO, Sym, Vec
from ..state import DYNAMIC, NONE, SPARE_MANIFOLD, Body, BodyNode, Chunk, State


def manifold_tables(head: Any) -> list[str]:
    """Glue's tables whose rows must move with their manifolds."""
    return ["trial_results"] if head["bond_count"] else []


@inline
def has_glue(state: State) -> bool:
    return state.bond_count != 0


@inline
def is_glued(node: BodyNode) -> bool:
    return node.chunk != 0


@inline
def was_ever_glued(node: BodyNode) -> bool:
    return node.was_glued


@inline
def share_a_chunk(state: State, a: int, b: int) -> bool:
    return state.body_nodes[a].chunk != 0 and state.body_nodes[a].chunk == state.body_nodes[b].chunk


@inline
def leader_of(state: State, index: int) -> int:
    """A body that is not glued is its own leader."""
    return index - state.body_nodes[index].leader_offset


@inline
def last_crack(state: State, a: int, b: int) -> int:
    """The last step in which a bond of either body failed, if both are pieces. Otherwise 0."""
    were_glued = state.body_nodes[a].was_glued and state.body_nodes[b].was_glued
    return max(state.pieces[a].crack_step, state.pieces[b].crack_step) if were_glued else 0


@inline
def pieces_of(state: State, chunk: Chunk) -> Span[int]:
    return part(state.chunk_pieces, chunk.first_piece, chunk.piece_count)


@inline
def first_piece(state: State, index: int) -> int:
    """Of a body's chunk, anchored or not. A body that is not glued is its own."""
    row = state.body_nodes[index].chunk
    return state.chunk_pieces[state.chunks[row].first_piece] if row else index


@inline
def solved_body(state: State, index: int) -> Body:
    """The chunk body for a dynamic piece, and otherwise the body itself."""
    row = state.body_nodes[index].chunk
    return state.chunks[row].body if row and state.bodies[index].role == DYNAMIC else state.bodies[index]


@inline
def frame_of(state: State, chunk: Chunk) -> Body:
    """The body that its pieces move with."""
    return chunk.body if chunk.anchor == NONE else state.bodies[chunk.anchor]


@inline
def anchor_of(state: State, index: int) -> int:
    """The body that a piece's chunk is glued to, or NONE."""
    return state.chunks[state.body_nodes[index].chunk].anchor


@inline
def offset_in_chunk(state: State, index: int) -> Vec:
    """From the centre of mass of the solved body to the body's own."""
    return state.bodies[index].center - solved_body(state, index).center


@inline
def velocity_at(body: Body, point: Vec) -> Vec:
    return body.linear_velocity + cross(body.angular_velocity, point - body.center)


@inline
def inertia_of(body: Body) -> Sym:
    return scaled(rotate_tensor(body.rotation, body.unit_inertia), body.mass)


@routine
def build_chunk_body(state: State, chunk: Chunk) -> None:
    """Sum the pieces into the chunk body, keeping mass, momentum and angular momentum.

    I = Σ (Iᵢ + mᵢ (r·r - r rᵀ)) and ω = I⁻¹ Σ (Iᵢ ωᵢ + mᵢ r × vᵢ). It is summed anew in each step, so an edit to a
    piece needs no other care.
    """
    whole, pieces = chunk.body, pieces_of(state, chunk)
    origin, moment, whole.mass = state.bodies[pieces[0]].center, ZERO, 0.0
    for i in range(len(pieces)):
        body = state.bodies[pieces[i]]
        moment += (body.center - origin) * body.mass
        whole.mass += body.mass
    whole.center, whole.rotation, whole.role, whole.trouble = origin + moment / whole.mass, IDENTITY, DYNAMIC, 0
    whole.linear_velocity = whole.acceleration = whole.force = whole.torque = ZERO
    whole.linear_freedom = whole.angular_freedom = ONES
    whole.linear_drag = whole.angular_drag = 0.0
    inertia, momentum = NO_INERTIA, ZERO
    for i in range(len(pieces)):
        body = state.bodies[pieces[i]]
        arm, own, share = body.center - whole.center, inertia_of(body), body.mass / whole.mass
        inertia += own + scaled(point_inertia(arm), body.mass)
        momentum += own * body.angular_velocity + cross(arm, body.linear_velocity) * body.mass
        whole.linear_velocity += body.linear_velocity * share
        whole.acceleration += body.acceleration * share
        whole.force += body.force
        whole.torque += body.torque + cross(arm, body.force + body.acceleration * body.mass)
        whole.linear_drag += body.linear_drag * share
        whole.angular_drag += body.angular_drag * share
        whole.linear_freedom *= body.linear_freedom
        whole.angular_freedom *= body.angular_freedom
    whole.unit_inertia = scaled(inertia, 1.0 / whole.mass)
    whole.linear_velocity *= whole.linear_freedom
    whole.angular_velocity = inverse(inertia) * momentum * whole.angular_freedom


@inline
def point_on_chunks(state: State, manifolds: Span[int], on_a: Vec, on_b: Vec, gap: float) -> tuple[Vec, Vec, float]:
    """Eight contact points' anchors, moved from pieces to chunk bodies, and their gaps with a crack's allowance."""
    if state.bond_count:
        offsets = gather(state.chunk_offsets, manifolds)
        on_a, on_b, gap = on_a + offsets.on_a, on_b + offsets.on_b, gap + offsets.allowed_overlap
    return on_a, on_b, gap


@inline
def anchor_on_piece(state: State, manifolds: Span[int], on_a: Vec) -> Vec:
    """The way back, for A's anchors."""
    return on_a - gather(state.chunk_offsets, manifolds).on_a if state.bond_count else on_a


@inline
def _impact_offset(state: State, index: int) -> Vec:
    """`offset_in_chunk`, as it was before CCD moved any piece. A chunk's first impact in a step sums its body anew."""
    if not state.body_nodes[index].chunk or state.bodies[index].role != DYNAMIC:
        return ZERO
    chunk = state.chunks[state.body_nodes[index].chunk]
    if chunk.ccd_pass != state.pass_number:
        build_chunk_body(state, chunk)
        chunk.ccd_pass, pieces = state.pass_number, pieces_of(state, chunk)
        for i in range(len(pieces)):
            state.pieces[pieces[i]].center_before_ccd = state.bodies[pieces[i]].center
    return state.pieces[index].center_before_ccd - chunk.body.center


@inline
def prepare_chunk_impact(state: State, a: int, b: int) -> None:
    """Make a CCD impact between two bodies act on their chunk bodies."""
    if state.bond_count:
        offsets = state.chunk_offsets[SPARE_MANIFOLD]
        offsets.on_a, offsets.on_b = _impact_offset(state, a), _impact_offset(state, b)


@inline
def set_solved_velocity(state: State, index: int, linear: Vec, angular: Vec) -> None:
    """After a CCD impact. A piece takes the velocity of its place in the chunk."""
    solved, body = solved_body(state, index), state.bodies[index]
    solved.linear_velocity, solved.angular_velocity = linear, angular
    if state.body_nodes[index].chunk:
        body.linear_velocity, body.angular_velocity = (
            velocity_at(solved, state.pieces[index].center_before_ccd),
            angular,
        )


@inline
def load_bonds(state: State, index: int, impulse: Vec) -> None:
    """Keep a CCD impulse on a piece, for its bonds to bear in the next step."""
    state.pieces[index].ccd_impulse += impulse


@inline
def note_impact_friction(state: State, manifold: int, impulse: Vec) -> None:
    """It is in no warm start, and a wedged piece passes its blow on by friction alone."""
    if state.bond_count:
        state.chunk_offsets[manifold].impact_friction += impulse
