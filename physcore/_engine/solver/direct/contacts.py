"""A manifold's rows: its points, then sliding, twisting and rolling, as in `contacts/solve.py`."""

from __future__ import annotations

from math import inf

from ...graph.chunks import note_impact_friction
from ...graph.impacts import HEAVY_IMPACT_SPEED
from ...runtime.decorators import inline, routine
from ...runtime.intrinsics import lane_of, part
from ...runtime.maths import cross, dot, reciprocal, sqrt
from ...runtime.records import WIDTH
from ...runtime.vectors import ZERO, Vec
from ...state import DISABLED_SEPARATION, ContactBlock, State, System, SystemLink
from ..contacts.blocks import block_of
from ..contacts.jacobians import friction_impulse, normal_speed, separation
from ..contacts.solve import is_ahead
from .active_set import free, size_of
from .rows import (
    add_row,
    aim,
    end_friction,
    end_group,
    friction_stiffness,
    is_kept,
    known_velocities,
    last_speed,
    row_stiffness,
)

NORMAL_STIFFNESS = 16.0  # system masses; stiffer, points would wedge where they are redundant


@inline
def contact_of(state: State, link: SystemLink) -> tuple[ContactBlock, int, int, int]:
    """Its lane of a block, its number of points and its bodies' slots."""
    index, lane = divmod(state.manifold_nodes[link.constraint].lane, WIDTH)
    block, indices = block_of(state, index)
    return lane_of(block, lane), indices.form, indices.a[lane], indices.b[lane]


@inline
def stiffen_contact(state: State, system: System, link: SystemLink) -> None:
    """An assembly's is the same spring in the sweeps as in its rows, and the sweeps leave its friction alone.

    Friction is redundant, so whatever they added would stay in it, and wander until a limb at rest slipped.
    """
    block, count, _, _ = contact_of(state, link)
    mass = block.is_swept = 0.0
    for i in range(count):
        mass = max(mass, block.points[i].effective_mass)
    block.impulse_scale = block.gentle_impulse_scale = mass / (mass + row_stiffness(system, NORMAL_STIFFNESS, False))


@inline
def is_unresolved(state: State, link: SystemLink) -> bool:
    """Whether the sweep has left a point closing, or pushing while it opens."""
    block, count, a, b = contact_of(state, link)
    for i in range(count):
        point = block.points[i]
        speed = normal_speed(block, point, state.velocities[a], state.velocities[b])
        speed += max(separation(block, point, state.delta_poses[a], state.delta_poses[b]), 0.0) / state.substep
        if (abs(speed) if point.impulse > 0.0 else -speed) > HEAVY_IMPACT_SPEED * block.bounce_speed:
            return True
    return False


@inline
def _add_point(state: State, system: System, link: SystemLink, block: ContactBlock, i: int, a: int, b: int) -> None:
    point, n, known = block.points[i], block.normal, known_velocities(state, system)
    gap = separation(block, point, state.delta_poses[a], state.delta_poses[b])
    speed = normal_speed(block, point, known[a], known[b])
    row = add_row(state, system, link, n, cross(point.anchor_a, n), cross(point.anchor_b, n), speed)
    push = max(block.bias_rate * gap, -block.max_push_speed) if system.has_joints and not state.is_relaxing else 0.0
    bias = gap / state.substep if gap > 0.0 else push
    aim(row, point.impulse, point.impulse * state.is_relaxing, bias)
    speed = normal_speed(block, point, state.velocities[a], state.velocities[b])
    is_disabled = point.effective_mass == 0.0 or gap > 0.5 * DISABLED_SEPARATION
    is_idle = is_disabled or (state.is_relaxing and is_ahead(block, point, speed, max(gap, 0.0)))
    stiffness = row.stiffness if is_kept(state, system) else row_stiffness(system, NORMAL_STIFFNESS, False)
    if system.has_joints and not (state.is_relaxing or is_disabled):
        stiffness = point.effective_mass * (1.0 - block.impulse_scale) / block.impulse_scale
    end_group(state, system, 1, stiffness, 0.0, 0.0 if is_idle else block.max_impulse)


@routine
def _add_friction(state: State, system: System, link: SystemLink, axis: Vec, is_turning: bool, impulse: float) -> float:
    """Returns the square of the impulse that would have stopped its last slip."""
    block, _, a, b = contact_of(state, link)
    known, along = known_velocities(state, system), ZERO if is_turning else axis
    on_a = axis if is_turning else cross(block.center_a, axis)
    on_b = axis if is_turning else cross(block.center_b, axis)
    belt = block.tangent * block.surface_u + cross(block.normal, block.tangent) * block.surface_v
    speed = dot(along, known[b].linear - known[a].linear) + dot(on_b, known[b].angular) - dot(on_a, known[a].angular)
    aim(add_row(state, system, link, along, on_a, on_b, speed), impulse, impulse, dot(along, belt))
    slip = last_speed(state, a, b, along, on_a, on_b) + dot(along, belt)
    return (impulse - friction_stiffness(system, is_turning) * slip) ** 2


@routine
def _end(state: State, system: System, count: int, is_turning: bool, limit: float, squares: float) -> None:
    if system.has_joints:
        end_friction(state, system, count, friction_stiffness(system, is_turning), limit, sqrt(squares))
    else:
        end_group(state, system, count, friction_stiffness(system, is_turning), 0.0, 0.0)


@inline
def add_contact(state: State, system: System, link: SystemLink) -> None:
    """In an assembly, friction is a damper as a joint's is. In an impact, it gets its bounds from `bound_friction`."""
    block, count, a, b = contact_of(state, link)
    load = moment = 0.0
    for i in range(count):
        _add_point(state, system, link, block, i, a, b)
        load, moment = load + block.points[i].impulse, moment + block.points[i].impulse * block.points[i].lever
    squares = _add_friction(state, system, link, block.tangent, False, block.impulse_u)
    squares += _add_friction(state, system, link, cross(block.normal, block.tangent), False, block.impulse_v)
    _end(state, system, 2, False, block.friction * load, squares)
    if count > 1:
        squares = _add_friction(state, system, link, block.normal, True, block.twist)
        _end(state, system, 1, True, block.friction * moment, squares)
    if block.rolling > 0.0:
        squares = 0.0
        for i in range(3):
            axis = Vec(1.0 * (i == 0), 1.0 * (i == 1), 1.0 * (i == 2))
            squares += _add_friction(state, system, link, axis, True, dot(axis, block.rolling_impulse))
        _end(state, system, 3, True, block.rolling * load, squares)


@inline
def _bound(state: State, row: int, limit: float) -> None:
    state.system_rows[row].low, state.system_rows[row].high = -limit, limit


@inline
def bound_friction(state: State, link: SystemLink) -> None:
    """By the normal impulses as they now are."""
    block, count, _, _ = contact_of(state, link)
    load, moment, sliding = 0.0, 0.0, link.first_row + count
    for i in range(count):
        impulse = max(state.system_rows[link.first_row + i].impulse, 0.0)
        load, moment = load + impulse, moment + impulse * block.points[i].lever
    _bound(state, sliding, block.friction * load)
    if count > 1:
        _bound(state, sliding + 2, block.friction * moment)
    if block.rolling > 0.0:
        _bound(state, sliding + 2 + (count > 1), block.rolling * load)


@inline
def _end_row(link: SystemLink, block: ContactBlock, count: int) -> int:
    return link.first_row + count + 2 + (count > 1) + 3 * (block.rolling > 0.0)


@inline
def grip(state: State, system: System, link: SystemLink) -> None:
    """A manifold that has just come to push starts by sticking. Without friction, a pinched body would be shot out."""
    block, count, _, _ = contact_of(state, link)
    rows, is_pushing, first = state.system_rows, False, link.first_row + count
    for i in range(link.first_row, first):
        is_pushing |= rows[i].weight > 0.0
    while is_pushing and block.friction > 0.0 and first < _end_row(link, block, count):
        if rows[first].high == 0.0 and rows[first].weight == 0.0:
            free(system, part(rows, first, rows[first].count))
        first += rows[first].count


@inline
def clamp_contact(state: State, link: SystemLink) -> None:
    """Bring its impulses within their bounds, keeping the sum of the normal ones."""
    block, count, _, _ = contact_of(state, link)
    rows, total, pushing, first = state.system_rows, 0.0, 0.0, link.first_row + count
    for i in range(link.first_row, first):
        total, pushing = total + rows[i].impulse, pushing + max(rows[i].impulse, 0.0)
    for i in range(link.first_row, first):
        rows[i].impulse = min(max(rows[i].impulse, 0.0) * max(total, 0.0) * reciprocal(pushing), rows[i].high)
    bound_friction(state, link)
    while first < _end_row(link, block, count):
        size = abs(size_of(part(rows, first, rows[first].count)))
        for i in range(first, first + rows[first].count):
            rows[i].impulse *= min(rows[first].high * reciprocal(size), 1.0)
        first += rows[first].count


@inline
def fix_contact(state: State, link: SystemLink) -> None:
    """Make its impulses constants."""
    block, count, _, _ = contact_of(state, link)
    for i in range(link.first_row, _end_row(link, block, count)):
        state.system_rows[i].trial, state.system_rows[i].stiffness = state.system_rows[i].impulse, 0.0
        state.system_rows[i].friction = 0.0
        _bound(state, i, inf)


@inline
def pushing_and_excess(state: State, link: SystemLink) -> tuple[float, float]:
    """Its normal impulse, and by how much it pulls, grips harder than friction can, or slides more freely."""
    block, count, _, _ = contact_of(state, link)
    rows, pushing, pulling = state.system_rows, 0.0, 0.0
    for i in range(link.first_row, link.first_row + count):
        pushing, pulling = pushing + max(rows[i].impulse, 0.0), pulling - min(rows[i].impulse, 0.0)
    sliding = part(rows, link.first_row + count, 2)
    over = size_of(sliding) - block.friction * pushing
    return pushing, pulling + (max(over, 0.0) if sliding[0].weight == sliding[0].stiffness else abs(over))


@inline
def report_impact(state: State, link: SystemLink, speed: float) -> None:
    """Count its impulses, and leave the warm start as the sweep had it. The blow that it passed on had that speed."""
    block, count, _, _ = contact_of(state, link)
    for k in range(count):
        added = state.system_rows[link.first_row + k].impulse - block.points[k].impulse
        block.impulse += added
        block.speed = max(block.speed, min(added * reciprocal(block.points[k].effective_mass), speed))
    u, v = state.system_rows[link.first_row + count].impulse, state.system_rows[link.first_row + count + 1].impulse
    sliding = block.tangent * u + cross(block.normal, block.tangent) * v
    note_impact_friction(state, link.constraint, sliding - friction_impulse(block))


@inline
def store_contact(state: State, link: SystemLink) -> None:
    block, count, _, _ = contact_of(state, link)
    rows, i = state.system_rows, link.first_row + count
    for k in range(count):
        block.impulse += (rows[link.first_row + k].impulse - block.points[k].impulse) * state.is_relaxing
        block.points[k].impulse = rows[link.first_row + k].impulse
    block.impulse_u, block.impulse_v = rows[i].impulse, rows[i + 1].impulse
    if count > 1:
        block.twist = rows[i + 2].impulse
    if block.rolling > 0.0:
        i += 2 + (count > 1)
        block.rolling_impulse = Vec(rows[i].impulse, rows[i + 1].impulse, rows[i + 2].impulse)
