"""Which bonds fail. The worst go first and the rest are loaded anew, so cracks run, and what lies beside them holds."""

from __future__ import annotations

from math import inf

from ...bodies.chunks import pieces_of
from ...runtime.access import part
from ...runtime.jit import inline, kernel, routine
from ...runtime.maths import sqrt, unrotate
from ...runtime.records import Span
from ...state import DYNAMIC, FAILING, INTACT, NONE, Chunk, State, StressNode, StressSpring
from ..bonds import bonds_of
from .forces import gather_forces
from .solve import find_sags
from .springs import add_blows, add_bonds, stress_in

ACCURACY = 0.02  # of its strength, in a bond's stress
TOGETHER = 0.8  # of the worst load: others above this fail with it
MAX_PASSES = 12


@inline
def _root(knots: Span[StressNode], index: int) -> int:
    while knots[index].root != index:
        knots[index].root = knots[knots[index].root].root
        index = knots[index].root
    return index


@inline
def _is_parted(chunk: Chunk, knots: Span[StressNode], bonds: Span[StressSpring]) -> bool:
    parts = chunk.piece_count + (chunk.anchor != NONE)
    for i in range(len(knots)):
        knots[i].root = i
    for i in range(len(bonds)):
        a, b = _root(knots, bonds[i].a), _root(knots, bonds[i].b)
        knots[max(a, b)].root, parts = min(a, b), parts - (a != b)
    return parts > 1


@routine
def _rate(
    state: State, chunk: Chunk, knots: Span[StressNode], joists: Span[StressSpring], bonds: Span[StressSpring]
) -> float:
    """Give each bond its load, and return the worst."""
    weakest, volume, worst = inf, 0.0, 0.0
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i].bond]
        weakest, volume = min(weakest, state.glues[bond.glue].strength), volume + bond.area**2 / bonds[i].stiffness
    if weakest < inf:
        clusters = part(state.clusters, 2 * chunk.first_node, 2 * len(knots))
        find_sags(knots, joists, clusters, (ACCURACY * weakest) ** 2 * volume / len(bonds))
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i].bond]
        bond.load = stress_in(state, bond, bonds[i], knots) / state.glues[bond.glue].strength
        worst = max(worst, bond.load)
    return worst


@inline
def _fail(state: State, bonds: Span[StressSpring], limit: float) -> Span[StressSpring]:
    """Returns those that are left."""
    kept = 0
    for i in range(len(bonds)):
        if state.bonds[bonds[i].bond].load > limit:
            state.bonds[bonds[i].bond].condition = FAILING
        else:
            bonds[kept] = bonds[i]
            kept += 1
    return part(bonds, 0, kept)


@inline
def _knot_of(state: State, knots: Span[StressNode], index: int) -> int:
    return state.pieces[index].node if state.bodies[index].kind == DYNAMIC else len(knots) - 1


@inline
def _keep_the_cut(state: State, chunk: Chunk, knots: Span[StressNode]) -> None:
    """Parting takes the load off the rest, so a bond that lies within one part is spared after all."""
    bonds = bonds_of(state, chunk)
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i]]
        if bond.condition != FAILING:
            continue
        if _root(knots, _knot_of(state, knots, bond.bodies[0])) == _root(knots, _knot_of(state, knots, bond.bodies[1])):
            bond.condition, bond.load = INTACT, 1.0


@inline
def _note_sags(state: State, chunk: Chunk, knots: Span[StressNode]) -> None:
    pieces = pieces_of(state, chunk)
    for i in range(len(pieces)):
        rotation, kept, sag = state.bodies[pieces[i]].rotation, state.pieces[pieces[i]].sag, knots[i].sag
        kept.linear, kept.angular = unrotate(rotation, sag.linear), unrotate(rotation, sag.angular)


@inline
def _crack(state: State, chunk: Chunk) -> None:
    """Its joists are those of inertia, which count only under a blow, then the contacts, and then the bonds."""
    first = chunk.first_spring + chunk.piece_count
    knots = part(state.stress_nodes, chunk.first_node, chunk.piece_count + chunk.manifold_count + 1)
    knots, others = gather_forces(state, chunk, knots, part(state.stress_springs, first, chunk.manifold_count))
    bonds = add_bonds(state, chunk, len(knots) - 1, part(state.stress_springs, first + others, chunk.bond_count))
    worst = _rate(state, chunk, knots, part(state.stress_springs, first, others + len(bonds)), bonds)
    _note_sags(state, chunk, knots)
    if chunk.hardest > 0.0:
        first, others = chunk.first_spring, others + chunk.piece_count
        add_blows(state, chunk, knots, part(state.stress_springs, first, chunk.piece_count))
        worst = _rate(state, chunk, knots, part(state.stress_springs, first, others + len(bonds)), bonds)
    chunk.share, chunk.is_parted = 0.0, False
    for _ in range(MAX_PASSES):
        if not worst > 1.0:
            return
        chunk.share = max(chunk.share, 1.0 / worst)
        for limit in (sqrt(worst * sqrt(worst)), sqrt(worst)):  # a wide patch, unless a narrow one parts the chunk
            bonds = _fail(state, bonds, max(min(limit, TOGETHER * worst), 1.0))
            chunk.is_parted = _is_parted(chunk, knots, bonds)
            if chunk.is_parted:
                _keep_the_cut(state, chunk, knots)
                return
        worst = _rate(state, chunk, knots, part(state.stress_springs, first, others + len(bonds)), bonds)


@kernel
def crack_chunks(state: State, begin: int, end: int, worker: int) -> None:
    for row in range(begin, end):
        if state.chunks[row].stirred == state.step:
            _crack(state, state.chunks[row])
