"""A system's nodes and rows, from the solver's tables.

Velocities are scaled by L, where L Lᵀ = M⁻¹. That makes every mass 1, and a locked axis a column of zeros.
"""

from __future__ import annotations

from math import inf

from ...runtime.decorators import inline, routine
from ...runtime.intrinsics import part
from ...runtime.maths import TINY, dot, reciprocal, sqrt
from ...runtime.records import Span
from ...runtime.vectors import Mat, Sym, Vec
from ...state import NONE, State, System, SystemLink, SystemNode, SystemRow, Velocity
from ..constraints import inverse_inertia_at
from .cholesky import add_six, clear, dot_six, rows_of, sixth

FRICTION_STIFFNESS = 2.0  # system masses; stiffer, it would wedge where it is redundant
SAME_STIFFNESS = 0.02  # a change by less is not worth factoring again
MAX_CONDITION = 1e10  # a row's stiffness over its own mass, which float64 can still factor


@inline
def _square_root(s: Sym) -> Mat:
    """Cholesky's, with a zero column for a zero pivot."""
    x = Vec(s.xx, s.xy, s.xz) * sqrt(reciprocal(s.xx))
    yy, yz = s.yy - x.y * x.y, s.yz - x.y * x.z
    y = Vec(0.0, yy, yz) * sqrt(reciprocal(yy))
    return Mat(x, y, Vec(0.0, 0.0, sqrt(max(s.zz - x.z * x.z - y.z * y.z, 0.0))))


@inline
def _velocity(node: SystemNode, u: Span[float]) -> tuple[Vec, Vec]:
    """L u"""
    return node.linear * Vec(u[0], u[1], u[2]), node.angular_x * u[3] + node.angular_y * u[4] + node.angular_z * u[5]


@inline
def is_kept(state: State, system: System) -> bool:
    """Whether its masses and Jacobians are kept from the substep's start, as an assembly's are for relaxing."""
    return state.is_relaxing and system.has_joints


@inline
def load_node(state: State, system: System, node: SystemNode) -> None:
    slot = state.body_nodes[node.body].slot
    clear(node.u)
    if not is_kept(state, system):
        inverse_mass = state.inverse_masses[slot]
        root = _square_root(inverse_inertia_at(inverse_mass, state.delta_poses[slot].turn))
        node.linear = Vec(sqrt(inverse_mass.linear.x), sqrt(inverse_mass.linear.y), sqrt(inverse_mass.linear.z))
        node.angular_x, node.angular_y, node.angular_z = root.x, root.y, root.z
        node.base_linear, node.base_angular = state.free_velocities[slot].linear, state.free_velocities[slot].angular


@inline
def known_velocities(state: State, system: System) -> Span[Velocity]:
    """Those that rows take their speeds from."""
    return state.free_velocities if system.is_whole else state.velocities


@routine
def add_end(state: State, row: SystemRow, end: int, linear: Vec, angular: Vec) -> None:
    """A node whose velocity counts in a row's speed, as linear · v + angular · ω."""
    if end != NONE:
        node, j = state.system_nodes[end], sixth(row.jacobian, row.end_count)
        along = node.linear * linear
        j[0], j[1], j[2] = along.x, along.y, along.z
        j[3], j[4], j[5] = dot(node.angular_x, angular), dot(node.angular_y, angular), dot(node.angular_z, angular)
        row.ends[row.end_count], row.end_count = end, row.end_count + 1
        row.inverse_mass += dot_six(j, j)


@inline
def begin_row(state: State, system: System, speed: float) -> SystemRow:
    """Its ends must follow, unless they are kept, and then `aim`."""
    row = state.system_rows[system.first_row + system.row_count]
    system.row_count += 1
    if not is_kept(state, system):
        row.end_count, row.inverse_mass = 0, 0.0
    if not (is_kept(state, system) and system.is_whole):
        row.base_speed = speed
    return row


@routine
def add_row(
    state: State, system: System, link: SystemLink, linear: Vec, angular_a: Vec, angular_b: Vec, speed: float
) -> SystemRow:
    """Whose speed is linear · (vB - vA) + angular_b · ωB - angular_a · ωA."""
    row = begin_row(state, system, speed)
    if not is_kept(state, system):
        add_end(state, row, link.ends[0], -linear, -angular_a)
        add_end(state, row, link.ends[1], linear, angular_b)
    return row


@inline
def aim(row: SystemRow, impulse: float, memory: float, bias: float) -> None:
    """λ = memory - stiffness × (J v + bias). With the last λ as its memory, a row is rigid under a steady load."""
    row.impulse, row.trial, row.speed = impulse, memory, bias


@inline
def row_stiffness(system: System, masses: float, is_angular: bool) -> float:
    """A multiple of the system's whole mass, which a row must be able to stop in one solve."""
    return masses * system.mass * (system.extent**2 if is_angular else 1.0)


@routine
def end_group(state: State, system: System, count: int, stiffness: float, low: float, high: float) -> None:
    """Of the last `count` rows."""
    end, inverse_mass = system.first_row + system.row_count, 0.0
    for i in range(end - count, end):
        inverse_mass = max(inverse_mass, state.system_rows[i].inverse_mass)
    if count:
        group = state.system_rows[end - count]
        group.count, group.low, group.high, group.friction = count, low, high, 0.0
        group.stiffness = min(stiffness, MAX_CONDITION / inverse_mass) if inverse_mass > 0.0 else 0.0


@inline
def friction_stiffness(system: System, is_angular: bool) -> float:
    return row_stiffness(system, FRICTION_STIFFNESS, is_angular)


@routine
def last_speed(state: State, a: int, b: int, linear: Vec, angular_a: Vec, angular_b: Vec) -> float:
    """A row's, between two slots, after the last solve. Unless it is relaxing, that was in the substep before."""
    speed = 0.0
    for side in range(2):
        slot, sign = (b, 1.0) if side else (a, -1.0)
        velocity = state.velocities[slot] if state.is_relaxing else state.free_velocities[slot]
        forces, angular = state.body_forces[slot], angular_b if side else angular_a
        added = 0.0 if state.is_relaxing else dot(linear, forces.linear_delta) + dot(angular, forces.angular_delta)
        speed += sign * (dot(linear, velocity.linear) + dot(angular, velocity.angular) - added)
    return speed


@routine
def end_friction(state: State, system: System, count: int, stiffness: float, limit: float, foreseen: float) -> None:
    """A joint's, as the damper that gives `limit` at the last slip. `foreseen` is the impulse that would stop that.

    Unlike a bound, this needs no search, and it can only take energy.
    """
    first = system.first_row + system.row_count - count
    group, share = state.system_rows[first], limit / max(foreseen, limit, TINY)
    if is_kept(state, system) and abs(stiffness * share - group.stiffness) < SAME_STIFFNESS * group.stiffness:
        share = group.stiffness / stiffness
    end_group(state, system, count, stiffness * share, -inf, inf)
    group.friction = limit
    for i in range(first, first + count):
        state.system_rows[i].trial *= share


@inline
def _take_out_impulses(state: State, system: System) -> None:
    """Where other constraints act too, the base velocities are the present ones less what the system has given."""
    rows, nodes = rows_of(state, system), part(state.system_nodes, system.first_node, system.node_count)
    for i in range(len(rows)):
        for side in range(rows[i].end_count):
            add_six(state.system_nodes[rows[i].ends[side]].u, sixth(rows[i].jacobian, side), rows[i].impulse)
    for i in range(len(nodes)):
        node = nodes[i]
        velocity, (linear, angular) = state.velocities[state.body_nodes[node.body].slot], _velocity(node, node.u)
        node.base_linear, node.base_angular = velocity.linear - linear, velocity.angular - angular
    for i in range(len(rows)):
        for side in range(rows[i].end_count):
            rows[i].base_speed -= dot_six(sixth(rows[i].jacobian, side), state.system_nodes[rows[i].ends[side]].u)


@inline
def finish_rows(state: State, system: System) -> None:
    """Give each its trial impulse at u = 0."""
    if not system.is_whole:
        _take_out_impulses(state, system)
        for index in range(system.first_node, system.first_node + system.node_count):
            clear(state.system_nodes[index].u)
    rows, first = rows_of(state, system), 0
    while first < len(rows):
        for i in range(first, first + rows[first].count):
            rows[i].trial -= rows[first].stiffness * (rows[i].base_speed + rows[i].speed)
        first += rows[first].count


@inline
def store_node(state: State, node: SystemNode) -> None:
    velocity, (linear, angular) = state.velocities[state.body_nodes[node.body].slot], _velocity(node, node.u)
    velocity.linear, velocity.angular = node.base_linear + linear, node.base_angular + angular


@inline
def store_impact(state: State, node: SystemNode) -> None:
    """The change stays out of the next warm start, which is the velocity less the free velocity."""
    slot = state.body_nodes[node.body].slot
    velocity, free = state.velocities[slot], state.free_velocities[slot]
    linear, angular = velocity.linear - free.linear, velocity.angular - free.angular
    store_node(state, node)
    free.linear, free.angular = velocity.linear - linear, velocity.angular - angular
