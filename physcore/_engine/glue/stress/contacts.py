"""The loads and the springs that contacts add to a chunk's network."""

from __future__ import annotations

from ...graph.chunks import pieces_of
from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import gather, scatter
from ...runtime.maths import length, reciprocal, rotate, scaled, splat, sqrt, where
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Sym, Vec
from ...solver.contacts.blocks import block_of
from ...state import DYNAMIC, MAX_POINTS, NONE, STATIC, Chunk, State, StressNode, StressSpring
from .nodes import add_force, clear_loads, set_impact

MIN_CONTACT_RADIUS = 0.1  # of the piece's size, so that a point contact is no hinge
TANGENT_STIFFNESS = 0.002  # of a contact against sliding and rocking, over that along its normal


@kernel
def store_trial_results(state: State, begin: int, end: int, worker: int) -> None:
    """Copy what the stress model needs out of the contact blocks, with anchors from the pieces' own centres."""
    for index in range(begin, end):
        block, indices = block_of(state, index)
        trial = gather(state.trial_results, indices.constraint)
        offsets = gather(state.chunk_offsets, indices.constraint)
        trial.anchor_a, trial.anchor_b = block.center_a - offsets.on_a, block.center_b - offsets.on_b
        trial.force = block.impulse / state.timestep
        trial.is_impact = where(block.speed > block.bounce_speed, 1.0, 0.0)
        trial.is_touching, spread = where((block.impulse > 0.0) | (block.gap < block.slop), 1.0, 0.0), splat(0.0)
        for i in range(indices.form):
            spread += block.points[i].lever * block.points[i].lever
        trial.spread = spread / indices.form
        scatter(state.trial_results, indices.constraint, trial, 1)


@inline
def _steady_force(state: State, manifold: int) -> float:
    """The manifold's normal force in the last step, in N."""
    total = 0.0
    for k in range(state.manifold_nodes[manifold].points):
        total += state.forces[manifold].normal[k]
    return total


@inline
def impact_impulse(state: State, manifold: int) -> float:
    """The impulse with which a manifold stopped an approach, beyond its steady force, in N·s."""
    trial = state.trial_results[manifold]
    return max(trial.force - _steady_force(state, manifold), 0.0) * state.timestep if trial.is_impact > 0.0 else 0.0


@inline
def _add_manifold_loads(state: State, index: int, side: int, piece: int, offset: Vec, node: StressNode) -> None:
    """Add to the sums on a touched body's node, from which `offset` leads to the piece.

    Until `_separate_impact`, the node's `impact` holds this step's forces.
    """
    manifold, force, trial = state.manifolds[index], state.forces[index], state.trial_results[index]
    sign = 1.0 if side else -1.0
    normal = rotate(manifold.frame, manifold.normal) * sign
    middle = offset + (trial.anchor_b if side else trial.anchor_a)
    for k in range(state.manifold_nodes[index].points):
        point = state.points[MAX_POINTS * index + k]
        arm = offset + rotate(manifold.frame, point.anchor_b if side else point.anchor_a)
        add_force(node.load, arm, normal * force.normal[k])
    add_force(node.load, middle, force.friction * sign)
    node.load.angular += normal * force.twist + force.rolling * sign
    add_force(node.last_normal_load, middle, normal * _steady_force(state, index))
    friction = state.chunk_offsets[index].impact_friction * (sign / state.timestep)
    add_force(node.impact, middle, normal * trial.force + friction)
    if trial.is_impact > 0.0 and trial.force > node.peak_force:
        node.peak_force, node.struck_piece = trial.force, piece
    node.contact_count += 1


@inline
def _separate_impact(state: State, chunk: Chunk, node: StressNode) -> None:
    """The last step's forces are steady, as far as this step bears them out. The rest is an impact, if one hit."""
    fraction = min(length(node.impact.linear) * reciprocal(length(node.last_normal_load.linear)), 1.0)
    node.load.linear, node.load.angular = node.load.linear * fraction, node.load.angular * fraction
    linear = (node.impact.linear - node.last_normal_load.linear * fraction) * state.timestep
    angular = (node.impact.angular - node.last_normal_load.angular * fraction) * state.timestep
    node.impact.linear = node.impact.angular = ZERO
    if node.struck_piece != NONE:
        set_impact(chunk, state.bodies[node.struck_piece], node, linear, angular)


@inline
def _representative(state: State, index: int) -> int:
    """One body for all those that move as one, or NONE for all that are static."""
    body_node = state.body_nodes[index]
    if body_node.chunk:
        return pieces_of(state, state.chunks[body_node.chunk])[0]
    return NONE if body_node.role == STATIC else index


@inline
def _node_for(chunk: Chunk, nodes: Span[StressNode], count: int, body: int, piece_node: StressNode) -> int:
    """The node of a body that the chunk touches. A new one takes the index `count`."""
    for i in range(count - 1, chunk.piece_count - 1, -1):
        if nodes[i].body == body:
            return i
    node = nodes[count]
    node.body, node.offset, node.displacement = body, piece_node.offset, piece_node.displacement
    clear_loads(node)
    return count


@inline
def add_contacts(state: State, chunk: Chunk, nodes: Span[StressNode], springs: Span[StressSpring]) -> tuple[int, int]:
    """Add a node for each touched body and a spring for each manifold. Returns the counts of nodes and springs.

    Rigid contact is statically indeterminate: which of several contacts bears a weight is the solver's arbitrary
    choice. So only their sum is used. It acts on the other body's node, and reaches the pieces through the springs.
    """
    pieces, node_count, spring_count = pieces_of(state, chunk), chunk.piece_count, 0
    for i in range(len(pieces)):
        body = state.bodies[pieces[i]]
        edge = body.first_edge
        while edge != NONE:
            pair, side = state.pairs[edge >> 1], edge & 1
            other, edge = pair.bodies[1 - side], pair.next_edge[side]
            index = pair.manifold if DYNAMIC in (body.role, state.body_nodes[other].role) else NONE
            while index != NONE:
                trial = state.trial_results[index]
                if trial.is_touching > 0.0:
                    spring = springs[spring_count]
                    spring.a, spring.b = i, _node_for(chunk, nodes, node_count, _representative(state, other), nodes[i])
                    offset, manifold = nodes[i].offset - nodes[spring.b].offset, state.manifolds[index]
                    bending = (0.5 * trial.spread + (MIN_CONTACT_RADIUS * body.size) ** 2) * body.size
                    spring.arm_a = trial.anchor_b if side else trial.anchor_a
                    spring.arm_b, spring.stiffness = spring.arm_a + offset, body.size
                    spring.angular_stiffness = Sym(bending, bending, bending, 0.0, 0.0, 0.0)
                    spring.normal_spring = rotate(manifold.frame, manifold.normal) * sqrt(body.size)
                    _add_manifold_loads(state, index, side, pieces[i], offset, nodes[spring.b])
                    node_count, spring_count = max(node_count, spring.b + 1), spring_count + 1
                index = state.manifold_nodes[index].next
    for i in range(len(pieces), node_count):
        _separate_impact(state, chunk, nodes[i])
    for i in range(spring_count):
        spring = springs[i]
        if nodes[spring.b].contact_count > 1:  # a lone contact bears the whole load, however stiff it is
            spring.stiffness *= TANGENT_STIFFNESS
            spring.angular_stiffness = scaled(spring.angular_stiffness, TANGENT_STIFFNESS)
    return node_count, spring_count
