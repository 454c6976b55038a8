"""Finding the chunks again, after a bond has broken or a glued body has been placed."""

from __future__ import annotations

from ..graph.coloring import release_colour, take_colour, uncolour_joint
from ..graph.waking import add_edit
from ..runtime.jit import inline, kernel
from ..runtime.vectors import ZERO
from ..state import COLLIDING, DYNAMIC, KINEMATIC, MUTED, NONE, PLACED, STATIC, UNDECIDED, WOKEN, Bond, Chunk, State
from .bonds import has_opened, holds, snap

WANTED = NONE  # in place of the chunk of a root that is to have one


@inline
def _root(state: State, index: int) -> int:
    pieces = state.pieces
    while pieces[index].root != index:
        pieces[index].root = pieces[pieces[index].root].root
        index = pieces[index].root
    return index


@inline
def _piece_of(state: State, bond: Bond) -> int:
    """One of its dynamic bodies, or NONE if it has no work to do."""
    index = bond.bodies[0 if state.bodies[bond.bodies[0]].kind == DYNAMIC else 1]
    return index if state.bodies[index].kind == DYNAMIC and holds(state, bond) else NONE


@inline
def _connect(state: State) -> None:
    for i in range(state.glued_count):
        piece = state.pieces[state.glued[i]]
        piece.root, piece.chunk = state.glued[i], 0
    for i in range(state.bond_count):
        bond = state.bonds[i]
        if holds(state, bond) and has_opened(state, bond):
            snap(state, bond)
        if _piece_of(state, bond) == NONE:
            continue
        root = _root(state, _piece_of(state, bond))
        state.pieces[root].chunk = WANTED
        if state.bodies[bond.bodies[0]].kind == state.bodies[bond.bodies[1]].kind:
            state.pieces[_root(state, bond.bodies[1])].root = root


@inline
def _open_chunks(state: State) -> None:
    """In the order of `glued`, which keeps neighbours together. Row 0 stands for no chunk."""
    state.chunk_count = 1
    for i in range(state.glued_count):
        piece, root = state.pieces[state.glued[i]], state.pieces[_root(state, state.glued[i])]
        if root.chunk == WANTED:
            root.chunk, chunk = state.chunk_count, state.chunks[state.chunk_count]
            chunk.piece_count = chunk.bond_count = chunk.stirred = chunk.struck = 0
            chunk.anchor, chunk.may_be_pulled, chunk.has_changed, chunk.is_released = NONE, False, False, False
            state.chunk_count += 1
        piece.chunk = root.chunk
        if piece.chunk:
            chunk = state.chunks[piece.chunk]
            piece.node = chunk.piece_count
            chunk.piece_count += 1
            chunk.is_released |= state.bodies[state.glued[i]].waits == 0


@inline
def _moor(state: State, chunk: Chunk, index: int) -> None:
    """It stays with a static body if it has one."""
    kind = state.bodies[index].kind
    chunk.may_be_pulled |= kind == KINEMATIC
    if kind == STATIC or (kind == KINEMATIC and chunk.anchor == NONE):
        chunk.anchor = index


@inline
def _fill_lists(state: State) -> None:
    for i in range(state.bond_count):
        if _piece_of(state, state.bonds[i]) != NONE:
            chunk = state.chunks[state.pieces[_piece_of(state, state.bonds[i])].chunk]
            chunk.bond_count += 1
            for side in range(2):
                _moor(state, chunk, state.bonds[i].bodies[side])
    pieces = bonds = 0
    for row in range(1, state.chunk_count):
        chunk = state.chunks[row]
        chunk.first_piece, chunk.first_bond = pieces, bonds
        pieces, bonds, chunk.bond_count = pieces + chunk.piece_count, bonds + chunk.bond_count, 0
    for i in range(state.bond_count):
        if _piece_of(state, state.bonds[i]) != NONE:
            chunk = state.chunks[state.pieces[_piece_of(state, state.bonds[i])].chunk]
            state.chunk_bonds[chunk.first_bond + chunk.bond_count] = i
            chunk.bond_count += 1
    for i in range(state.glued_count):
        piece = state.pieces[state.glued[i]]
        if piece.chunk:
            state.chunk_pieces[state.chunks[piece.chunk].first_piece + piece.node] = state.glued[i]


@inline
def _new_lead(state: State, index: int) -> int:
    row = state.pieces[index].chunk
    is_free = row != 0 and state.chunks[row].anchor == NONE
    return index - state.chunk_pieces[state.chunks[row].first_piece] if is_free else 0


@inline
def _uncolour(state: State, index: int) -> None:
    edge = state.bodies[index].first_edge
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        manifold, edge = pair.manifold, pair.next_edge[edge & 1]
        while manifold != NONE:
            link = state.manifold_nodes[manifold]
            if link.color != NONE:
                release_colour(state, pair.bodies[0], pair.bodies[1], link.color)
            link.color, manifold = NONE, link.next
    edge = state.body_nodes[index].first_joint
    while edge != NONE:
        uncolour_joint(state, state.joints[edge >> 1])
        edge = state.joints[edge >> 1].next_edge[edge & 1]


@inline
def _renew_pairs(state: State, index: int) -> None:
    """Colour its manifolds, and look again at the pairs that have come into its chunk or left it."""
    edge, member = state.bodies[index].first_edge, state.body_nodes[index]
    while edge != NONE:
        pair = state.pairs[edge >> 1]
        manifold, other, edge = pair.manifold, state.body_nodes[pair.bodies[1 - (edge & 1)]], pair.next_edge[edge & 1]
        if pair.filter == (COLLIDING if member.chunk != 0 and member.chunk == other.chunk else MUTED):
            pair.filter, pair.recycle_limit, pair.stamp, member.placed_until = UNDECIDED, 0.0, NONE, state.step
        while manifold != NONE:
            link = state.manifold_nodes[manifold]
            if link.color == NONE:
                link.color = take_colour(state, pair.bodies[0], pair.bodies[1])
            manifold = link.next


@inline
def _take_part(state: State, index: int) -> None:
    body, member, piece = state.bodies[index], state.body_nodes[index], state.pieces[index]
    chunk = state.chunks[piece.chunk]
    member.lead, member.chunk = _new_lead(state, index), piece.chunk
    member.was_glued |= piece.chunk != 0
    is_anchored = piece.chunk != 0 and chunk.anchor != NONE
    if is_anchored != body.is_anchored:
        body.linear_velocity += piece.surge
        body.is_anchored, piece.surge = is_anchored, ZERO
        add_edit(state, index, PLACED)
    if piece.chunk and chunk.is_released and body.waits:
        body.waits = 0
        add_edit(state, index, PLACED)


@kernel
def regroup(state: State) -> None:
    """Before the edits are applied. A piece that has a new hub takes new colours, since they are the hub's."""
    for i in range(state.edited_count):
        index = state.edited[i]
        state.chunks_stale |= state.pieces[index].is_listed and state.bodies[index].edits & PLACED != 0
    if not state.chunks_stale:
        return
    _connect(state)
    _open_chunks(state)
    _fill_lists(state)
    for i in range(state.glued_count):
        index = state.glued[i]
        piece = state.pieces[index]
        piece.has_new_body = _new_lead(state, index) != state.body_nodes[index].lead
        if piece.has_new_body:
            state.chunks[piece.chunk].has_changed = True
            _uncolour(state, index)
    for i in range(state.glued_count):
        _take_part(state, state.glued[i])
    for i in range(state.glued_count):
        index = state.glued[i]
        piece = state.pieces[index]
        if piece.has_new_body:
            _renew_pairs(state, index)
        if piece.has_new_body or (piece.chunk and state.chunks[piece.chunk].has_changed):
            add_edit(state, index, WOKEN)
    state.chunks_stale, state.touches_stale = False, True
