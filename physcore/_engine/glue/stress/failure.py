"""Progressive failure: the worst bonds fail and the rest are loaded anew, so cracks run and their sides hold."""

from __future__ import annotations

from math import inf

from ...graph.chunks import pieces_of
from ...graph.islands import is_solved
from ...runtime.decorators import inline, kernel, routine
from ...runtime.intrinsics import part
from ...runtime.maths import sqrt, unrotate
from ...runtime.records import Span
from ...state import DYNAMIC, FAILING, INTACT, NONE, TICKS, Chunk, State, StressNode, StressSpring
from ..bonds import bonds_of, find_root, strength_of
from .forces import gather_loads
from .nodes import LARGE_CHUNK
from .solve import solve_displacements
from .springs import add_bonds, add_impact_loads, bond_stress

STRESS_TOLERANCE = 0.02  # of the weakest bond's strength
ROUGH_TOLERANCE = 0.03  # of the energy of a blow on a large chunk
GROUP_FAILURE = 0.8  # of the worst load: any overloaded bond above this fails in the same pass
STEADY_TICKS = TICKS // 8  # between solves, where short passes bring no impact
MAX_PASSES = 12  # of failing and reloading, for one chunk in one trial


@inline
def _is_split(chunk: Chunk, nodes: Span[StressNode], bonds: Span[StressSpring]) -> bool:
    """Whether these bonds leave the pieces and the anchor in more than one connected part."""
    parts = chunk.piece_count + (chunk.anchor != NONE)
    for i in range(len(nodes)):
        nodes[i].root = i
    for i in range(len(bonds)):
        a, b = find_root(nodes, bonds[i].a), find_root(nodes, bonds[i].b)
        nodes[max(a, b)].root, parts = min(a, b), parts - (a != b)
    return parts > 1


@routine
def _solve_bond_loads(
    state: State, chunk: Chunk, nodes: Span[StressNode], springs: Span[StressSpring], bonds: Span[StressSpring]
) -> float:
    """Set each bond's load, its stress over its strength, and return the worst.

    A stress σ in a layer of volume V stores an energy of order σ² V, which turns the tolerance into one of energy.
    """
    weakest, volume, worst = inf, 0.0, 0.0
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i].bond]
        weakest, volume = min(weakest, strength_of(state, bond)), volume + bond.area**2 / bonds[i].stiffness
    if weakest < inf:
        clusters = part(state.clusters, 2 * chunk.first_node, 2 * len(nodes))
        share = ROUGH_TOLERANCE * (chunk.peak_impact > 0.0 and chunk.piece_count > LARGE_CHUNK)
        solve_displacements(nodes, springs, clusters, (STRESS_TOLERANCE * weakest) ** 2 * volume / len(bonds), share)
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i].bond]
        bond.load = bond_stress(state, bond, bonds[i], nodes) / strength_of(state, bond)
        worst = max(worst, bond.load)
    return worst


@inline
def _fail_above(state: State, bonds: Span[StressSpring], limit: float) -> Span[StressSpring]:
    """Mark the bonds whose load is over the limit, and return the springs of the others."""
    kept = 0
    for i in range(len(bonds)):
        if state.bonds[bonds[i].bond].load > limit:
            state.bonds[bonds[i].bond].condition = FAILING
        else:
            bonds[kept] = bonds[i]
            kept += 1
    return part(bonds, 0, kept)


@inline
def _node_of(state: State, nodes: Span[StressNode], index: int) -> int:
    return state.pieces[index].node if state.bodies[index].kind == DYNAMIC else len(nodes) - 1


@inline
def _restore_uncut_bonds(state: State, chunk: Chunk, nodes: Span[StressNode]) -> None:
    """Splitting unloads the rest of the chunk, so a failing bond that lies within one part is spared."""
    bonds = bonds_of(state, chunk)
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i]]
        if bond.condition != FAILING:
            continue
        a, b = _node_of(state, nodes, bond.bodies[0]), _node_of(state, nodes, bond.bodies[1])
        if find_root(nodes, a) == find_root(nodes, b):
            bond.condition, bond.load = INTACT, 1.0


@inline
def _store_displacements(state: State, chunk: Chunk, nodes: Span[StressNode]) -> None:
    pieces = pieces_of(state, chunk)
    for i in range(len(pieces)):
        rotation, kept = state.bodies[pieces[i]].rotation, state.pieces[pieces[i]].displacement
        displacement = nodes[i].displacement
        kept.linear, kept.angular = unrotate(rotation, displacement.linear), unrotate(rotation, displacement.angular)


@inline
def _is_rejected(state: State, nodes: Span[StressNode], chunk: Chunk) -> bool:
    """Whether the pass is sure to be taken again, for the chunk or for a body that it touches."""
    for i in range(chunk.piece_count - 1, len(nodes) - 1):
        index = nodes[i].body if i >= chunk.piece_count else pieces_of(state, chunk)[0]
        node = state.body_nodes[max(index, 0)]
        if index != NONE and is_solved(node) and state.island_stats[node.island].sliding_error > 1.0:
            return True
    return False


@inline
def _find_failures(state: State, chunk: Chunk) -> None:
    """Solve for the steady loads, then with the impacts, and fail bonds until the chunk holds or splits.

    Its springs are in three runs: those of inertia, which count only under an impact, the contacts, and the bonds.
    """
    springs, first = state.stress_springs, chunk.first_spring + chunk.piece_count
    nodes = part(state.stress_nodes, chunk.first_node, chunk.piece_count + chunk.manifold_count + 1)
    nodes, others = gather_loads(state, chunk, nodes, part(springs, first, chunk.manifold_count))
    chunk.borne_fraction, chunk.is_split = 0.0, False
    if (chunk.peak_impact == 0.0 and state.tick % STEADY_TICKS) or _is_rejected(state, nodes, chunk):
        return
    bonds = add_bonds(state, chunk, len(nodes) - 1, part(springs, first + others, chunk.bond_count))
    worst = _solve_bond_loads(state, chunk, nodes, part(springs, first, others + len(bonds)), bonds)
    _store_displacements(state, chunk, nodes)
    if chunk.peak_impact > 0.0:
        first, others = chunk.first_spring, others + chunk.piece_count
        add_impact_loads(state, chunk, nodes, part(springs, first, chunk.piece_count))
        worst = _solve_bond_loads(state, chunk, nodes, part(springs, first, others + len(bonds)), bonds)
    for _ in range(MAX_PASSES):
        if not worst > 1.0:
            return
        chunk.borne_fraction = max(chunk.borne_fraction, 1.0 / worst)
        for limit in (sqrt(worst * sqrt(worst)), sqrt(worst)):  # a narrow crack first, then a wider one
            bonds = _fail_above(state, bonds, max(min(limit, GROUP_FAILURE * worst), 1.0))
            chunk.is_split = _is_split(chunk, nodes, bonds)
            if chunk.is_split:
                _restore_uncut_bonds(state, chunk, nodes)
                return
        worst = _solve_bond_loads(state, chunk, nodes, part(springs, first, others + len(bonds)), bonds)


@kernel
def find_failing_bonds(state: State, begin: int, end: int, worker: int) -> None:
    """Load the bonds of each active chunk, and mark those that fail. Chunks share nothing, so they run in parallel."""
    for row in range(begin, end):
        if state.chunks[row].active_pass == state.pass_number:
            _find_failures(state, state.chunks[row])
