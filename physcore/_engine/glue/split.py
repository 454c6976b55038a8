"""Breaking the bonds that have failed, and splitting their chunks."""

from __future__ import annotations

from ..graph.adjacency import point_gap
from ..graph.chunks import pieces_of, solved_body, velocity_at
from ..passes.clusters import cluster_of, is_due
from ..runtime.decorators import inline, kernel
from ..runtime.maths import cross, dot, reciprocal, rotate
from ..runtime.vectors import ZERO, Vec
from ..state import DYNAMIC, FAILING, INTACT, NONE, ActivePair, Chunk, Pair, State
from .bonds import bonds_of, holds, overload_bond
from .stress.contacts import impact_impulse


@inline
def _break_failing(state: State, chunk: Chunk) -> None:
    bonds = bonds_of(state, chunk)
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i]]
        if bond.condition == FAILING:
            overload_bond(state, bond)
            state.pieces[bond.bodies[0]].crack_step = state.pieces[bond.bodies[1]].crack_step = state.step


@inline
def _velocity_change(state: State, index: int, point: Vec, impulse: Vec) -> tuple[Vec, Vec]:
    """The linear and angular velocity that an impulse gives a body, or its chunk."""
    inverse_mass, arm = state.inverse_masses[state.body_nodes[index].slot], point - solved_body(state, index).center
    return inverse_mass.linear * impulse, inverse_mass.angular * cross(arm, impulse)


@inline
def _apply_impulse(state: State, index: int, point: Vec, impulse: Vec) -> None:
    if state.body_nodes[index].role != DYNAMIC:
        return
    solved, (linear, angular) = solved_body(state, index), _velocity_change(state, index, point, impulse)
    solved.linear_velocity += linear
    solved.angular_velocity += angular
    if state.body_nodes[index].chunk:
        pieces = pieces_of(state, state.chunks[state.body_nodes[index].chunk])
        for i in range(len(pieces)):
            body = state.bodies[pieces[i]]
            body.linear_velocity += linear + cross(angular, body.center - solved.center)
            body.angular_velocity += angular


@inline
def _apply_borne_impulse(state: State, pair: Pair, manifold: int, fraction: float) -> None:
    """Apply a fraction of a manifold's impact, up to the impulse that stops the approach, so it adds no energy."""
    trial = state.trial_results[manifold]
    normal = rotate(state.manifolds[manifold].frame, state.manifolds[manifold].normal)
    a, b = pair.bodies[0], pair.bodies[1]
    on_a, on_b = state.bodies[a].center + trial.anchor_a, state.bodies[b].center + trial.anchor_b
    approach = inverse_mass = 0.0
    for side in range(2):
        index, point, inward = (b, on_b, -normal) if side else (a, on_a, normal)
        solved, (linear, angular) = solved_body(state, index), _velocity_change(state, index, point, inward)
        approach += dot(inward, velocity_at(solved, point))
        inverse_mass += dot(inward, linear + cross(angular, point - solved.center))
    impulse = min(fraction * impact_impulse(state, manifold), max(approach, 0.0) * reciprocal(inverse_mass))
    if impulse > 0.0:
        _apply_impulse(state, a, on_a, normal * -impulse)
        _apply_impulse(state, b, on_b, normal * impulse)
        trial.is_impact = 0.0  # so that it is not applied again if the other side splits too


@inline
def _apply_borne_impulses(state: State, chunk: Chunk) -> None:
    """The part of its impacts that the chunk bore before it gave way."""
    pieces = pieces_of(state, chunk)
    for i in range(len(pieces)):
        edge, state.pieces[pieces[i]].ccd_impulse = state.bodies[pieces[i]].first_edge, ZERO
        while edge != NONE:
            pair = state.pairs[edge >> 1]
            manifold, edge = pair.manifold, pair.next_edge[edge & 1]
            while manifold != NONE:
                _apply_borne_impulse(state, pair, manifold, chunk.borne_fraction)
                manifold = state.manifold_nodes[manifold].next


@inline
def _is_split(state: State, chunk: Chunk) -> bool:
    return chunk.active_pass == state.pass_number and chunk.is_split


@kernel
def count_split_chunks(state: State) -> int:
    """How many active chunks their failing bonds disconnect."""
    count = 0
    for row in range(1, state.chunk_count):
        count += _is_split(state, state.chunks[row])
    return count


@kernel
def split_chunks(state: State) -> None:
    """Apply what each split chunk bore of its impacts and break its failing bonds, before the step is solved again."""
    for row in range(1, state.chunk_count):
        if _is_split(state, state.chunks[row]):
            _apply_borne_impulses(state, state.chunks[row])
            _break_failing(state, state.chunks[row])


@kernel
def spare_rejected_chunks(state: State) -> None:
    """A chunk whose cluster must take the pass again neither moves nor breaks in this one."""
    for row in range(1, state.chunk_count):
        chunk = state.chunks[row]
        if chunk.active_pass == state.pass_number and not is_due(state, cluster_of(state, pieces_of(state, chunk)[0])):
            chunk.active_pass, bonds = 0, bonds_of(state, chunk)
            for i in range(len(bonds)):
                if state.bonds[bonds[i]].condition == FAILING:
                    state.bonds[bonds[i]].condition = INTACT


@kernel
def break_failing_bonds(state: State) -> None:
    """Once the step's result is kept. A chunk that this disconnects comes apart as the next step begins."""
    for row in range(1, state.chunk_count):
        if state.chunks[row].active_pass == state.pass_number:
            _break_failing(state, state.chunks[row])


@inline
def _is_ramming(state: State, entry: ActivePair) -> bool:
    """Whether any point of the pair would overlap by more than the slop at the end of the step."""
    index = entry.manifold
    while index != NONE:
        manifold, load = state.manifolds[index], state.contact_loads[index]
        advance = (load.approach_a + load.approach_b) * state.timestep
        for k in range(state.manifold_nodes[index].points):
            if advance > 0.0 and point_gap(state, index, k) - advance < -state.tuning.slop * manifold.size:
                return True
        index = state.manifold_nodes[index].next
    return False


@kernel
def break_rammed_bonds(state: State) -> None:
    """Nothing stops a kinematic body, so an anchored piece in its way breaks off whatever its strength."""
    for i in range(state.active_count):
        entry = state.active[i]
        a, b = state.body_nodes[entry.body_a], state.body_nodes[entry.body_b]
        if entry.manifold == NONE or max(a.role, b.role) >= DYNAMIC or not _is_ramming(state, entry):
            continue
        index, other = (entry.body_a, entry.body_b) if a.chunk else (entry.body_b, entry.body_a)
        chunk = state.chunks[state.body_nodes[index].chunk]
        if other == chunk.anchor:
            continue
        bonds = bonds_of(state, chunk)
        for k in range(len(bonds)):
            bond = state.bonds[bonds[k]]
            if index in (bond.bodies[0], bond.bodies[1]) and holds(state, bond):
                overload_bond(state, bond)
