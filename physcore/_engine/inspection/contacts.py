"""The last step's manifolds, as a row for each point."""

from __future__ import annotations

from ..bodies.motion import own_rotation
from ..runtime.decorators import inline, kernel
from ..runtime.maths import conjugate, cross, dot, rotate, swing, unit
from ..runtime.vectors import AXIS, ZERO, Vec
from ..state import DYNAMIC, MAX_POINTS, NONE, ROUND, Collider, Pair, State
from ..state.inspection import ContactRow, ContactSheet


@inline
def _point_now(state: State, collider: Collider, anchor: Vec, share: float) -> tuple[Vec, Vec]:
    """Where a point of a collider is now, and how far the last pass moved it. That was a `share` of the step.

    Turning that moves no surface is left out.
    """
    body = state.bodies[collider.body]
    center, lever = body.center + rotate(body.rotation, collider.offset), anchor - collider.arm
    turn, swung = own_rotation(collider, body.rotation) * conjugate(collider.rotation), ZERO
    if collider.shape_kind > ROUND:
        swung = swing(turn, lever)
    elif collider.shape_kind == ROUND:
        axis = rotate(collider.rotation, AXIS)
        swung = cross(cross(axis, rotate(turn, axis)), lever)
    moved = center - collider.position + swung
    return center + lever + swung, moved if body.role == DYNAMIC or body.is_anchored else moved * share


@inline
def _write_geometry(state: State, pair: Pair, index: int, k: int, row: ContactRow) -> None:
    """The point as the last pass began, then carried to its end as the solver does."""
    manifold, point = state.manifolds[index], state.points[MAX_POINTS * index + k]
    frame, turning = manifold.frame, swing(manifold.turn, point.anchor_b)
    drift, normal = manifold.drift + turning, unit(rotate(frame, manifold.normal))
    a, b = state.body_nodes[pair.bodies[0]], state.body_nodes[pair.bodies[1]]
    share = 1.0 / (1 << (a.pass_level if a.role == DYNAMIC else b.pass_level))
    _, move_a = _point_now(state, state.colliders[pair.colliders[0]], rotate(frame, point.anchor_a + drift), share)
    on_b, move_b = _point_now(state, state.colliders[pair.colliders[1]], rotate(frame, point.anchor_b + turning), share)
    opening = manifold.normal_speed * state.timestep * share + dot(normal, rotate(frame, drift) + move_b - move_a)
    row.normal, row.separation = normal, point.separation + opening
    row.point = on_b - normal * (0.5 * row.separation)


@inline
def _write_bodies(state: State, pair: Pair, row: ContactRow) -> None:
    """The lower body comes first."""
    first = int(pair.bodies[0] > pair.bodies[1])
    row.body_a, row.body_b = pair.bodies[first], pair.bodies[1 - first]
    row.part_a = pair.colliders[first] - state.bodies[row.body_a].first_collider
    row.part_b = pair.colliders[1 - first] - state.bodies[row.body_b].first_collider
    if first:
        row.normal, row.force, row.impulse = -row.normal, -row.force, -row.impulse


@kernel
def list_contacts(state: State, sheet: ContactSheet) -> int:
    """Write the points that push or touch. Returns their number, which may be more than the sheet holds."""
    count = 0
    for i in range(len(sheet.pairs)):
        pair = state.pairs[sheet.pairs[i]]
        index = pair.manifold
        while index != NONE:
            force, points, total = state.forces[index], state.manifold_nodes[index].points, 0.0
            for k in range(points):
                total += force.normal[k]
            for k in range(points):
                row = sheet.rows[min(count, len(sheet.rows) - 1)]
                _write_geometry(state, pair, index, k, row)
                share = force.normal[k] / total if total > 0.0 else 0.0  # friction is the whole manifold's
                row.force = row.normal * force.normal[k] + force.friction * share
                impulse = row.normal * state.contact_results[index].impulse + force.friction * state.timestep
                row.impulse = impulse * share
                _write_bodies(state, pair, row)
                count += share > 0.0 or row.separation <= state.tuning.slop * state.manifolds[index].size
            index = state.manifold_nodes[index].next
    return count
