"""A transmission's rows, as in `joints/transmissions.py`: its own, a pulley's stops, and then its friction."""

from __future__ import annotations

from math import inf

from ...runtime.decorators import inline, routine
from ...state import TURNING, State, System, SystemLink, SystemRow, Transmission
from ..joints.transmissions import bias, block_of, max_friction_impulse, set_impulses, side_speed, speed, stop_bias
from .joints import closing_rate, joint_stiffness
from .rows import (
    add_end,
    aim,
    begin_row,
    end_friction,
    end_group,
    friction_stiffness,
    is_kept,
    known_velocities,
    last_speed,
)


@routine
def _add_side(state: State, system: System, link: SystemLink, row: SystemRow, i: int, factor: float) -> None:
    side = state.transmissions[link.constraint].sides[i]
    if not is_kept(state, system):
        add_end(state, row, link.ends[2 * i], side.linear * -factor, side.angular_a * -factor)
        add_end(state, row, link.ends[2 * i + 1], side.linear * factor, side.angular_b * factor)


@inline
def _stiffness(system: System, transmission: Transmission) -> float:
    """Either side must be able to stop the whole system while the other is held."""
    most = 0.0
    for i in range(2):
        side = transmission.sides[i]
        most = max(most, joint_stiffness(system, side.motion == TURNING) / side.factor**2)
    return most


@inline
def add_transmission(state: State, system: System, link: SystemLink) -> None:
    transmission, known = state.transmissions[link.constraint], known_velocities(state, system)
    load, driven, impulse = block_of(state, transmission).load, transmission.sides[1], transmission.impulse
    if load.is_broken > 0.0:
        return
    row = begin_row(state, system, speed(transmission, known))
    for i in range(2):
        _add_side(state, system, link, row, i, transmission.sides[i].factor)
    aim(row, impulse, impulse * state.is_relaxing, bias(state, transmission, closing_rate(state)))
    stiffness = _stiffness(system, transmission) / (1.0 + load.compliance)
    end_group(state, system, 1, stiffness, -inf, 0.0 if transmission.is_rope else inf)
    for i in range(2 * transmission.is_rope):
        side = transmission.sides[i]
        row = begin_row(state, system, side_speed(side, known))
        _add_side(state, system, link, row, i, 1.0)
        aim(row, side.stop_impulse, side.stop_impulse * state.is_relaxing, stop_bias(state, side, closing_rate(state)))
        end_group(state, system, 1, stiffness, 0.0, inf)
    if transmission.friction > 0.0:
        row, limit = begin_row(state, system, side_speed(driven, known)), max_friction_impulse(state, transmission)
        _add_side(state, system, link, row, 1, 1.0)
        aim(row, transmission.friction_impulse, transmission.friction_impulse, 0.0)
        stiffness = friction_stiffness(system, driven.motion == TURNING)
        slip = last_speed(state, driven.slots[0], driven.slots[1], driven.linear, driven.angular_a, driven.angular_b)
        end_friction(state, system, 1, stiffness, limit, abs(transmission.friction_impulse - stiffness * slip))


@inline
def store_transmission(state: State, link: SystemLink) -> None:
    transmission, rows = state.transmissions[link.constraint], state.system_rows
    if block_of(state, transmission).load.is_broken <= 0.0:
        stops = 2 * transmission.is_rope
        for i in range(stops):
            transmission.sides[i].stop_impulse = rows[link.first_row + 1 + i].impulse
        friction = rows[link.first_row + 1 + stops].impulse if transmission.friction > 0.0 else 0.0
        set_impulses(state, transmission, rows[link.first_row].impulse, friction)
