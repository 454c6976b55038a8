"""Letting go of the bonds that have failed."""

from __future__ import annotations

from ..bodies.chunks import pieces_of, solved_body, velocity_at
from ..runtime.jit import inline, kernel
from ..runtime.maths import cross, dot, reciprocal, rotate, swing
from ..runtime.vectors import ZERO, Vec
from ..state import DYNAMIC, FAILING, MAX_POINTS, NONE, ActivePair, Chunk, Pair, State
from .bonds import bonds_of, holds, snap
from .stress.contacts import blow_of


@inline
def _let_go(state: State, chunk: Chunk) -> None:
    bonds = bonds_of(state, chunk)
    for i in range(len(bonds)):
        bond = state.bonds[bonds[i]]
        if bond.condition == FAILING:
            snap(state, bond)
            state.pieces[bond.bodies[0]].cracked = state.pieces[bond.bodies[1]].cracked = state.step


@inline
def _response(state: State, index: int, point: Vec, impulse: Vec) -> tuple[Vec, Vec]:
    """The change in a body's velocity and spin, or its chunk's."""
    mobility = state.inverse_masses[state.body_nodes[index].slot]
    return mobility.linear * impulse, mobility.angular * cross(point - solved_body(state, index).center, impulse)


@inline
def _jolt(state: State, index: int, point: Vec, impulse: Vec) -> None:
    if state.body_nodes[index].role != DYNAMIC:
        return
    whole, (linear, angular) = solved_body(state, index), _response(state, index, point, impulse)
    whole.linear_velocity += linear
    whole.angular_velocity += angular
    if state.body_nodes[index].chunk:
        pieces = pieces_of(state, state.chunks[state.body_nodes[index].chunk])
        for i in range(len(pieces)):
            body = state.bodies[pieces[i]]
            body.linear_velocity += linear + cross(angular, body.center - whole.center)
            body.angular_velocity += angular


@inline
def _pass_blow(state: State, pair: Pair, manifold: int, share: float) -> None:
    """No more than stops the two, so it adds no energy."""
    trial, normal = (
        state.trial_results[manifold],
        rotate(state.manifolds[manifold].frame, state.manifolds[manifold].normal),
    )
    a, b = pair.bodies[0], pair.bodies[1]
    on_a, on_b = state.bodies[a].center + trial.anchor_a, state.bodies[b].center + trial.anchor_b
    approach = mobility = 0.0
    for side in range(2):
        index, point, inward = (b, on_b, -normal) if side else (a, on_a, normal)
        whole, (linear, angular) = solved_body(state, index), _response(state, index, point, inward)
        approach += dot(inward, velocity_at(whole, point))
        mobility += dot(inward, linear + cross(angular, point - whole.center))
    impulse = min(share * blow_of(state, manifold), max(approach, 0.0) * reciprocal(mobility))
    if impulse > 0.0:
        _jolt(state, a, on_a, normal * -impulse)
        _jolt(state, b, on_b, normal * impulse)
        trial.is_struck = 0.0  # the other side may part too


@inline
def _pass_blows(state: State, chunk: Chunk) -> None:
    """The part of them that the chunk bore before it gave way."""
    pieces = pieces_of(state, chunk)
    for i in range(len(pieces)):
        edge, state.pieces[pieces[i]].knock = state.bodies[pieces[i]].first_edge, ZERO
        while edge != NONE:
            pair = state.pairs[edge >> 1]
            manifold, edge = pair.manifold, pair.next_edge[edge & 1]
            while manifold != NONE:
                _pass_blow(state, pair, manifold, chunk.share)
                manifold = state.manifold_nodes[manifold].next


@inline
def _is_parted(state: State, chunk: Chunk) -> bool:
    return chunk.stirred == state.step and chunk.is_parted


@kernel
def count_parted(state: State) -> int:
    count = 0
    for row in range(1, state.chunk_count):
        count += _is_parted(state, state.chunks[row])
    return count


@kernel
def part_chunks(state: State) -> None:
    """Before the step is solved again."""
    for row in range(1, state.chunk_count):
        if _is_parted(state, state.chunks[row]):
            _pass_blows(state, state.chunks[row])
            _let_go(state, state.chunks[row])


@kernel
def keep_cracks(state: State) -> None:
    """Once the step's result is kept. Any chunk that this parts comes apart as the next one begins."""
    for row in range(1, state.chunk_count):
        chunk = state.chunks[row]
        if chunk.stirred == state.step:
            _let_go(state, chunk)


@inline
def _is_ramming(state: State, entry: ActivePair) -> bool:
    index = entry.manifold
    while index != NONE:
        manifold, bearing = state.manifolds[index], state.contact_loads[index]
        closes = (bearing.thrust_a + bearing.thrust_b) * state.timestep
        for k in range(state.manifold_nodes[index].points):
            point = state.points[MAX_POINTS * index + k]
            gap = point.separation + dot(manifold.normal, manifold.drift + swing(manifold.turn, point.anchor_b))
            if closes > 0.0 and gap - closes < -state.tuning.slop * manifold.size:
                return True
        index = state.manifold_nodes[index].next
    return False


@kernel
def tear_rammed(state: State) -> None:
    """Nothing stops a kinematic body, so a moored piece in its way comes loose whatever its strength."""
    for i in range(state.active_count):
        entry = state.active[i]
        a, b = state.body_nodes[entry.body_a], state.body_nodes[entry.body_b]
        if entry.manifold == NONE or max(a.role, b.role) >= DYNAMIC or not _is_ramming(state, entry):
            continue
        index, other = (entry.body_a, entry.body_b) if a.chunk else (entry.body_b, entry.body_a)
        chunk = state.chunks[state.body_nodes[index].chunk]
        bonds = bonds_of(state, chunk)
        for k in range(len(bonds) if other != chunk.anchor else 0):
            bond = state.bonds[bonds[k]]
            if index in (bond.bodies[0], bond.bodies[1]) and holds(state, bond):
                snap(state, bond)
