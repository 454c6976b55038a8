"""Velocity Verlet's half kicks, for jointed systems.

The solver's velocities are those of h / 2 ago, so a mechanism's energy would seem to waver by its power × h / 2.
They are carried on to the end of a pass with the last substep's accelerations, and taken back as the next begins.
"""

from __future__ import annotations

from ..graph.chunks import is_glued
from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import part
from ..runtime.maths import clamp, cross, inverse, length_squared, reciprocal, rotate, sqrt, unrotate
from ..runtime.records import Span
from ..runtime.vectors import Vec
from ..state import NONE, State, System, SystemNode

FREE_FLIGHT = 0.01  # a body flies if its constraints' Δv² is within this fraction of its forces' Δv²


@inline
def is_flying(state: State, slot: int) -> bool:
    """Whether no constraint acted on it in the last substep."""
    held = length_squared(state.velocities[slot].linear - state.free_velocities[slot].linear)
    return held <= FREE_FLIGHT * length_squared(state.body_forces[slot].linear_delta)


@inline
def _kick(state: State, slot: int, linear: Vec, angular: Vec) -> None:
    velocity, free = state.velocities[slot], state.free_velocities[slot]
    velocity.linear, velocity.angular = velocity.linear + linear, velocity.angular + angular
    free.linear, free.angular = free.linear + linear, free.angular + angular


@inline
def _nodes(state: State, system: System) -> Span[SystemNode]:
    return part(state.system_nodes, system.first_node, system.node_count)


@inline
def take_back_half_kick(state: State, system: System) -> None:
    """After an edit the last accelerations may not hold. That pass then takes whole kicks from now to its end."""
    nodes, h, system.is_edited = _nodes(state, system), state.substep, False
    for i in range(len(nodes) * (state.tick == 0)):
        system.is_edited |= state.accelerations[nodes[i].body].edited_step == state.step
    lag = 0.0 if system.is_edited else 0.5 * h
    for i in range(len(nodes)):
        node, last = state.body_nodes[nodes[i].body], state.accelerations[nodes[i].body]
        if not is_glued(node):
            _kick(state, node.slot, last.linear * -lag, last.angular * -lag)
            state.body_forces[node.slot].held_spin, state.body_forces[node.slot].is_jointed = last.held_angular * h, 1.0


@inline
def _note_acceleration(state: State, index: int, h: float) -> None:
    """That of the last substep: from constraints, forces and Euler's equations."""
    body, slot, last = state.bodies[index], state.body_nodes[index].slot, state.accelerations[index]
    velocity, free, forces = state.velocities[slot], state.free_velocities[slot], state.body_forces[slot]
    last.linear = (velocity.linear * forces.linear_decay - free.linear + forces.linear_delta) / h
    last.held_angular = (velocity.angular - free.angular) / h
    last.angular = (velocity.angular * forces.angular_decay - free.angular + forces.angular_delta) / h
    if state.inverse_masses[slot].rotates:
        rotation = state.delta_poses[slot].turn * body.rotation
        spin = unrotate(rotation, velocity.angular - (velocity.angular - free.angular) * 0.5)
        last.angular -= rotate(rotation, inverse(body.unit_inertia) * cross(spin, body.unit_inertia * spin))


@inline
def _smoothness(state: State, nodes: Span[SystemNode], h: float) -> float:
    """1 if the last accelerations are near their means over the pass, and 0 in an impact, which will not go on.

    It is one number for the system, so that momentum is kept.
    """
    mean_squares = departure_squares = 0.0
    for i in range(len(nodes)):
        index = nodes[i].body
        if not is_glued(state.body_nodes[index]):
            _note_acceleration(state, index, h)
            body, velocity = state.bodies[index], state.velocities[state.body_nodes[index].slot]
            linear = (velocity.linear - body.linear_velocity) / state.timestep
            angular = (velocity.angular - body.angular_velocity) / state.timestep
            last, gyration = state.accelerations[index], 0.5 * body.radius**2
            mean_squares += body.mass * (length_squared(linear) + gyration * length_squared(angular))
            departure = length_squared(last.linear - linear) + gyration * length_squared(last.angular - angular)
            departure_squares += body.mass * departure
    share = 2.0 - 2.0 * sqrt(departure_squares * reciprocal(mean_squares))
    return clamp(share, 0.0, 1.0) if mean_squares > 0.0 and share > 0.0 else 0.0


@kernel
def synchronize_systems(state: State, begin: int, end: int, worker: int) -> None:
    """Before their bodies are stored."""
    for index in range(begin, end):
        system = state.systems[index]
        nodes = _nodes(state, system)
        first = state.body_nodes[nodes[0].body]
        if not system.has_joints or state.slot_bodies[first.slot] == NONE:  # its pass was rejected
            continue
        h = state.whole_step / (state.tuning.substeps << first.substep_level)
        lag = 0.0 if system.is_edited else 0.5 * h
        share = _smoothness(state, nodes, h)
        for i in range(len(nodes)):
            node, last = state.body_nodes[nodes[i].body], state.accelerations[nodes[i].body]
            if not is_glued(node):
                flight = state.body_forces[node.slot].linear_delta * (is_flying(state, node.slot) / h)
                last.linear, last.angular = (last.linear - flight) * share, last.angular * share
                _kick(state, node.slot, last.linear * lag, last.angular * lag)
