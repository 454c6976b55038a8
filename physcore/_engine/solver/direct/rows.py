"""A system's nodes and rows, from the solver's tables.

Velocities are scaled by L, where L Lᵀ = M⁻¹. That makes every mass 1, and a locked axis a column of zeros.
"""

from __future__ import annotations

from ...runtime.access import part
from ...runtime.jit import inline, routine
from ...runtime.maths import dot, reciprocal, sqrt
from ...runtime.records import Span
from ...runtime.vectors import Mat, Sym, Vec
from ...state import NONE, State, System, SystemLink, SystemNode, SystemRow, Velocity
from ..constraints import inverse_inertia_at
from .cholesky import add_six, clear, dot_six, rows_of, sixth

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


@inline
def _set_jacobian(state: State, row: SystemRow, linear: Vec, angular_a: Vec, angular_b: Vec) -> None:
    row.inverse_mass = 0.0
    for side in range(2):
        if row.ends[side] != NONE:
            node, j = state.system_nodes[row.ends[side]], sixth(row.jacobian, side)
            along, about = (node.linear * linear, angular_b) if side else (node.linear * -linear, -angular_a)
            j[0], j[1], j[2] = along.x, along.y, along.z
            j[3], j[4], j[5] = dot(node.angular_x, about), dot(node.angular_y, about), dot(node.angular_z, about)
            row.inverse_mass += dot_six(j, j)


@routine
def add_row(
    state: State, system: System, link: SystemLink, linear: Vec, angular_a: Vec, angular_b: Vec, speed: float
) -> SystemRow:
    """Whose speed is linear · (vB - vA) + angular_b · ωB - angular_a · ωA. `aim` must follow."""
    row = state.system_rows[system.first_row + system.row_count]
    system.row_count += 1
    if not is_kept(state, system):
        row.ends[0], row.ends[1], row.coupling = link.ends[0], link.ends[1], link.coupling
        _set_jacobian(state, row, linear, angular_a, angular_b)
    if not (is_kept(state, system) and system.is_whole):
        row.base_speed = speed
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
        group.count, group.low, group.high = count, low, high
        group.stiffness = min(stiffness, MAX_CONDITION / inverse_mass) if inverse_mass > 0.0 else 0.0


@inline
def _take_out_impulses(state: State, system: System) -> None:
    """Where other constraints act too, the base velocities are the present ones less what the system has given."""
    rows, nodes = rows_of(state, system), part(state.system_nodes, system.first_node, system.node_count)
    for i in range(len(rows)):
        for side in range(2):
            if rows[i].ends[side] != NONE:
                add_six(state.system_nodes[rows[i].ends[side]].u, sixth(rows[i].jacobian, side), rows[i].impulse)
    for i in range(len(nodes)):
        node = nodes[i]
        velocity, (linear, angular) = state.velocities[state.body_nodes[node.body].slot], _velocity(node, node.u)
        node.base_linear, node.base_angular = velocity.linear - linear, velocity.angular - angular
    for i in range(len(rows)):
        for side in range(2):
            if rows[i].ends[side] != NONE:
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
