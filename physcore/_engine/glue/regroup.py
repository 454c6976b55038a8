"""Rebuilding the chunks, by union-find over the bonds, after a bond has broken or a glued body has been placed."""

from __future__ import annotations

from ..graph.coloring import assign_color, release_color, uncolor_joint
from ..graph.waking import add_edit
from ..runtime.decorators import inline, kernel
from ..runtime.vectors import ZERO
from ..state import COLLIDING, DYNAMIC, KINEMATIC, MUTED, NONE, PLACED, STATIC, UNDECIDED, WOKEN, Bond, Chunk, State
from .bonds import break_bond, find_root, holds, is_pulled_apart

UNNUMBERED = NONE  # in place of the chunk of a root that is to have one


@inline
def _piece_of(state: State, bond: Bond) -> int:
    """One of its dynamic bodies, or NONE if it has none or does not hold."""
    index = bond.bodies[0 if state.bodies[bond.bodies[0]].kind == DYNAMIC else 1]
    return index if state.bodies[index].kind == DYNAMIC and holds(state, bond) else NONE


@inline
def _unite_pieces(state: State) -> None:
    for i in range(state.glued_count):
        piece = state.pieces[state.glued[i]]
        piece.root, piece.chunk = state.glued[i], 0
    for i in range(state.bond_count):
        bond = state.bonds[i]
        if holds(state, bond) and (bond.is_cut or is_pulled_apart(state, bond)):
            break_bond(state, bond)
        if _piece_of(state, bond) == NONE:
            continue
        root = find_root(state.pieces, _piece_of(state, bond))
        state.pieces[root].chunk = UNNUMBERED
        if state.bodies[bond.bodies[0]].kind == state.bodies[bond.bodies[1]].kind:
            state.pieces[find_root(state.pieces, bond.bodies[1])].root = root


@inline
def _number_chunks(state: State) -> None:
    """In the order of `glued`, which keeps neighbours together. Row 0 stands for no chunk."""
    state.chunk_count = 1
    for i in range(state.glued_count):
        piece, root = state.pieces[state.glued[i]], state.pieces[find_root(state.pieces, state.glued[i])]
        if root.chunk == UNNUMBERED:
            root.chunk, chunk = state.chunk_count, state.chunks[state.chunk_count]
            chunk.piece_count = chunk.bond_count = chunk.active_pass = chunk.ccd_pass = 0
            chunk.anchor, chunk.has_kinematic_anchor, chunk.has_changed, chunk.is_released = NONE, False, False, False
            state.chunk_count += 1
        piece.chunk = root.chunk
        if piece.chunk:
            chunk = state.chunks[piece.chunk]
            piece.node = chunk.piece_count
            chunk.piece_count += 1
            chunk.is_released |= state.bodies[state.glued[i]].waits == 0


@inline
def _add_anchor(state: State, chunk: Chunk, index: int) -> None:
    """A static body is preferred to a kinematic one."""
    kind = state.bodies[index].kind
    chunk.has_kinematic_anchor |= kind == KINEMATIC
    if kind == STATIC or (kind == KINEMATIC and chunk.anchor == NONE):
        chunk.anchor = index


@inline
def _fill_lists(state: State) -> None:
    """Find the anchors, and sort the bonds and the pieces by chunk with a counting sort."""
    for i in range(state.bond_count):
        index = _piece_of(state, state.bonds[i])
        if index != NONE:
            chunk = state.chunks[state.pieces[index].chunk]
            chunk.bond_count += 1
            for side in range(2):
                _add_anchor(state, chunk, state.bonds[i].bodies[side])
    pieces = bonds = 0
    for row in range(1, state.chunk_count):
        chunk = state.chunks[row]
        chunk.first_piece, chunk.first_bond = pieces, bonds
        pieces, bonds, chunk.bond_count = pieces + chunk.piece_count, bonds + chunk.bond_count, 0
    for i in range(state.bond_count):
        index = _piece_of(state, state.bonds[i])
        if index != NONE:
            chunk = state.chunks[state.pieces[index].chunk]
            state.chunk_bonds[chunk.first_bond + chunk.bond_count] = i
            chunk.bond_count += 1
    for i in range(state.glued_count):
        piece = state.pieces[state.glued[i]]
        if piece.chunk:
            state.chunk_pieces[state.chunks[piece.chunk].first_piece + piece.node] = state.glued[i]


@inline
def _new_leader_offset(state: State, index: int) -> int:
    """Its `BodyNode.leader_offset`: the first piece stands for a free chunk in the solver."""
    row = state.pieces[index].chunk
    is_free = row != 0 and state.chunks[row].anchor == NONE
    return index - state.chunk_pieces[state.chunks[row].first_piece] if is_free else 0


@inline
def _release_colors(state: State, index: int) -> None:
    """Take its manifolds and joints out of the graph coloring."""
    edge = state.bodies[index].first_edge
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        manifold, edge = pair.manifold, pair.next_edge[edge & 1]
        while manifold != NONE:
            manifold_node = state.manifold_nodes[manifold]
            if manifold_node.color != NONE:
                release_color(state, pair.bodies[0], pair.bodies[1], manifold_node.color)
            manifold_node.color, manifold = NONE, manifold_node.next
    edge = state.body_nodes[index].first_joint
    while edge != NONE:
        uncolor_joint(state, state.joints[edge >> 1])
        edge = state.joints[edge >> 1].next_edge[edge & 1]


@inline
def _refresh_pairs(state: State, index: int) -> None:
    """Color its manifolds, and filter again the pairs that have come into its chunk or left it."""
    edge, body_node = state.bodies[index].first_edge, state.body_nodes[index]
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        manifold, other, edge = pair.manifold, state.body_nodes[pair.bodies[1 - (edge & 1)]], pair.next_edge[edge & 1]
        if pair.filter == (COLLIDING if body_node.chunk != 0 and body_node.chunk == other.chunk else MUTED):
            pair.filter, pair.stamp, body_node.placed_until = UNDECIDED, NONE, state.step
            pair.recycle_limit = min(pair.recycle_limit, 0.0)
        while manifold != NONE:
            manifold_node = state.manifold_nodes[manifold]
            if manifold_node.color == NONE:
                manifold_node.color = assign_color(state, pair.bodies[0], pair.bodies[1])
            manifold = manifold_node.next


@inline
def _join_chunk(state: State, index: int) -> None:
    """A piece that gains or loses an anchor changes its role, and one released piece releases the whole chunk."""
    body, body_node, piece = state.bodies[index], state.body_nodes[index], state.pieces[index]
    chunk = state.chunks[piece.chunk]
    body_node.leader_offset, body_node.chunk = _new_leader_offset(state, index), piece.chunk
    body_node.was_glued |= piece.chunk != 0
    is_anchored = piece.chunk != 0 and chunk.anchor != NONE
    if is_anchored != body.is_anchored:
        body.linear_velocity += piece.relative_velocity
        body.is_anchored, piece.relative_velocity = is_anchored, ZERO
        add_edit(state, index, PLACED)
    if piece.chunk and chunk.is_released and body.waits:
        body.waits = 0
        add_edit(state, index, PLACED)


@kernel
def rebuild_chunks(state: State) -> None:
    """Find the chunks again if any is stale, before the edits are applied.

    A chunk's constraints are colored as those of one body, so a piece with a new chunk body needs new colors.
    """
    for i in range(state.edited_count):
        index = state.edited[i]
        state.chunks_stale |= state.pieces[index].is_listed and state.bodies[index].edits & PLACED != 0
    if not state.chunks_stale:
        return
    _unite_pieces(state)
    _number_chunks(state)
    _fill_lists(state)
    for i in range(state.glued_count):
        index = state.glued[i]
        piece = state.pieces[index]
        piece.has_new_body = _new_leader_offset(state, index) != state.body_nodes[index].leader_offset
        if piece.has_new_body:
            state.chunks[piece.chunk].has_changed = True
            _release_colors(state, index)
    for i in range(state.glued_count):
        _join_chunk(state, state.glued[i])
    for i in range(state.glued_count):
        index = state.glued[i]
        piece = state.pieces[index]
        if piece.has_new_body:
            _refresh_pairs(state, index)
        if piece.has_new_body or (piece.chunk and state.chunks[piece.chunk].has_changed):
            add_edit(state, index, WOKEN)
    state.chunks_stale, state.touches_stale = False, True
