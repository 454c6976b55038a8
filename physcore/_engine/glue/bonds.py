"""Testing and breaking single bonds."""

from __future__ import annotations

from math import inf

from ..graph.events import report
from ..graph.waking import add_edit
from ..runtime.decorators import inline, routine
from ..runtime.intrinsics import part
from ..runtime.maths import conjugate, imaginary, length, rotate, sqrt
from ..runtime.records import Span
from ..state import BOND_BREAK, BROKEN, DYNAMIC, REMOVED, WOKEN, YIELDED, Bond, Chunk, Piece, State, StressNode

LEVEL_DOUBLINGS = 2  # of its strength, for each level
PUNCHING_LOAD = 2.0  # strengths, from which a blow shears the bars off too


@inline
def bonds_of(state: State, chunk: Chunk) -> Span[int]:
    return part(state.chunk_bonds, chunk.first_bond, chunk.bond_count)


@inline
def find_root(rows: Span[Piece] | Span[StressNode], index: int) -> int:
    """Union-find, with path halving."""
    while rows[index].root != index:
        rows[index].root = rows[rows[index].root].root
        index = rows[index].root
    return index


@inline
def holds(state: State, bond: Bond) -> bool:
    """Rigidly."""
    return bond.condition < BROKEN and state.glues[bond.glue].enabled


@inline
def strength_of(state: State, bond: Bond) -> float:
    return state.glues[bond.glue].strength * (1 << LEVEL_DOUBLINGS * bond.level)


@routine
def is_pulled_apart(state: State, bond: Bond) -> bool:
    """Whether a user or an anchor has moved its bodies apart by over the slop, or one has been removed."""
    a, b = state.bodies[bond.bodies[0]], state.bodies[bond.bodies[1]]
    gap = length(b.center - a.center + rotate(b.rotation, bond.anchor_b) - rotate(a.rotation, bond.anchor_a))
    twist = 2.0 * length(imaginary(conjugate(a.rotation * bond.turn) * b.rotation))
    size = min(a.size if a.size > 0.0 else inf, b.size if b.size > 0.0 else inf)
    return min(a.kind, b.kind) == REMOVED or gap + twist * sqrt(bond.area) > state.tuning.slop * size


@routine
def _loosen(state: State, bond: Bond, condition: int) -> None:
    """Wake both bodies, and ask for the chunks to be rebuilt."""
    bond.condition, state.chunks_stale = condition, True
    for side in range(2):
        if state.bodies[bond.bodies[side]].kind == DYNAMIC:
            state.bodies[bond.bodies[side]].path = inf
            add_edit(state, bond.bodies[side], WOKEN)


@routine
def break_bond(state: State, bond: Bond) -> None:
    a, b = state.bodies[bond.bodies[0]], state.bodies[bond.bodies[1]]
    if min(a.kind, b.kind) != REMOVED:
        event = report(state, BOND_BREAK, bond.bodies[0], bond.bodies[1])
        event.point, event.normal = a.center + rotate(a.rotation, bond.anchor_a), rotate(a.rotation, bond.normal)
    _loosen(state, bond, BROKEN)


@routine
def overload_bond(state: State, bond: Bond) -> None:
    """A brittle one breaks, and a ductile one yields."""
    glue = state.glues[bond.glue]
    if glue.ductility > 0.0 and not (glue.is_reinforced and bond.load > PUNCHING_LOAD):
        state.yielding_count += 1
        _loosen(state, bond, YIELDED)
    else:
        break_bond(state, bond)
