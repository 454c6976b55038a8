"""What contacts do to a chunk."""

from __future__ import annotations

from ...bodies.chunks import pieces_of
from ...runtime.jit import inline, kernel
from ...runtime.lanes import gather, scatter
from ...runtime.maths import length, reciprocal, rotate, scaled, splat, sqrt, where
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Sym, Vec
from ...solver.contacts.blocks import block_of
from ...state import DYNAMIC, MAX_POINTS, NONE, STATIC, Chunk, State, StressNode, StressSpring
from .nodes import push, strike, unload

POINT = 0.1  # sizes: the least breadth of a contact, so that it is no hinge
GRIP = 0.002  # of the stiffness along its normal: that of a contact against sliding and rocking


@kernel
def store_trials(state: State, begin: int, end: int, worker: int) -> None:
    for index in range(begin, end):
        block, seats = block_of(state, index)
        trial, lever = gather(state.trial_results, seats.constraint), gather(state.chunk_offsets, seats.constraint)
        trial.anchor_a, trial.anchor_b = block.center_a - lever.on_a, block.center_b - lever.on_b
        trial.force = block.impulse / state.timestep
        trial.is_struck = where(block.speed > block.bounce_speed, 1.0, 0.0)
        trial.is_closed, spread = where((block.impulse > 0.0) | (block.gap < block.slop), 1.0, 0.0), splat(0.0)
        for i in range(seats.form):
            spread += block.points[i].lever * block.points[i].lever
        trial.spread = spread / seats.form
        scatter(state.trial_results, seats.constraint, trial, 1)


@inline
def _steady_force(state: State, manifold: int) -> float:
    total = 0.0
    for k in range(state.manifold_nodes[manifold].points):
        total += state.forces[manifold].normal[k]
    return total


@inline
def blow_of(state: State, manifold: int) -> float:
    """The impulse with which it stopped an approach, beyond what it was bearing before."""
    trial = state.trial_results[manifold]
    return max(trial.force - _steady_force(state, manifold), 0.0) * state.timestep if trial.is_struck > 0.0 else 0.0


@inline
def _feel_manifold(state: State, index: int, side: int, piece: int, offset: Vec, knot: StressNode) -> None:
    """Add it to the sums on a knot, from which `offset` leads to the piece. For now `blow` holds this step's pushes."""
    manifold, force, trial = state.manifolds[index], state.forces[index], state.trial_results[index]
    sign = 1.0 if side else -1.0
    normal, middle = (
        rotate(manifold.frame, manifold.normal) * sign,
        offset + (trial.anchor_b if side else trial.anchor_a),
    )
    for k in range(state.manifold_nodes[index].points):
        point = state.points[MAX_POINTS * index + k]
        push(
            knot.load,
            offset + rotate(manifold.frame, point.anchor_b if side else point.anchor_a),
            normal * force.normal[k],
        )
    push(knot.load, middle, force.friction * sign)
    knot.load.angular += normal * force.twist + force.rolling * sign
    push(knot.before, middle, normal * _steady_force(state, index))
    push(knot.blow, middle, normal * trial.force)
    if trial.is_struck > 0.0 and trial.force > knot.greatest:
        knot.greatest, knot.struck = trial.force, piece
    knot.contacts += 1


@inline
def _sum_up(state: State, chunk: Chunk, knot: StressNode) -> None:
    """The last step's forces are steady, as far as this step bears them out. The rest is a blow, if there was a hit."""
    share = min(length(knot.blow.linear) * reciprocal(length(knot.before.linear)), 1.0)
    knot.load.linear, knot.load.angular = knot.load.linear * share, knot.load.angular * share
    linear = (knot.blow.linear - knot.before.linear * share) * state.timestep
    angular = (knot.blow.angular - knot.before.angular * share) * state.timestep
    knot.blow.linear = knot.blow.angular = ZERO
    if knot.struck != NONE:
        strike(chunk, state.bodies[knot.struck], knot, linear, angular)


@inline
def _whole_of(state: State, index: int) -> int:
    """The same body for all that moves as one, or NONE for all that is static."""
    member = state.body_nodes[index]
    if member.chunk:
        return pieces_of(state, state.chunks[member.chunk])[0]
    return NONE if member.role == STATIC else index


@inline
def _knot_for(chunk: Chunk, knots: Span[StressNode], count: int, body: int, beside: StressNode) -> int:
    """That of something that the chunk touches. A new one takes the place `count`."""
    for i in range(count - 1, chunk.piece_count - 1, -1):
        if knots[i].body == body:
            return i
    knot = knots[count]
    knot.body, knot.arm, knot.sag = body, beside.arm, beside.sag
    unload(knot)
    return count


@inline
def feel_contacts(state: State, chunk: Chunk, knots: Span[StressNode], joists: Span[StressSpring]) -> tuple[int, int]:
    """Returns how many knots and joists are then in use.

    Between rigid bodies, the solver's choice of which contacts bear a weight is arbitrary. So only their sum is
    used: it acts on a knot for the other body, and reaches the pieces through springs.
    """
    pieces, stress_node_count, stress_spring_count = pieces_of(state, chunk), chunk.piece_count, 0
    for i in range(len(pieces)):
        body = state.bodies[pieces[i]]
        edge = body.first_edge
        while edge != NONE:
            pair, side = state.pairs[edge >> 1], edge & 1
            other, edge = pair.bodies[1 - side], pair.next_edge[side]
            index = pair.manifold if DYNAMIC in (body.role, state.body_nodes[other].role) else NONE
            while index != NONE:
                trial = state.trial_results[index]
                if trial.is_closed > 0.0:
                    joist = joists[stress_spring_count]
                    joist.a, joist.b = i, _knot_for(chunk, knots, stress_node_count, _whole_of(state, other), knots[i])
                    offset, bending = knots[i].arm - knots[joist.b].arm, 0.5 * trial.spread + (POINT * body.size) ** 2
                    joist.arm_a = trial.anchor_b if side else trial.anchor_a
                    joist.arm_b, joist.stiffness = joist.arm_a + offset, body.size
                    joist.bending = scaled(Sym(1.0, 1.0, 1.0, 0.0, 0.0, 0.0), bending * body.size)
                    joist.press = rotate(state.manifolds[index].frame, state.manifolds[index].normal) * sqrt(body.size)
                    _feel_manifold(state, index, side, pieces[i], offset, knots[joist.b])
                    stress_node_count, stress_spring_count = (
                        max(stress_node_count, joist.b + 1),
                        stress_spring_count + 1,
                    )
                index = state.manifold_nodes[index].next
    for i in range(len(pieces), stress_node_count):
        _sum_up(state, chunk, knots[i])
    for i in range(stress_spring_count):
        if knots[joists[i].b].contacts > 1:  # one alone bears all, however stiff it is
            joists[i].stiffness, joists[i].bending = GRIP * joists[i].stiffness, scaled(joists[i].bending, GRIP)
    return stress_node_count, stress_spring_count
