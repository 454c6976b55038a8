"""Which of a system's impulses lie on their bounds, by the primal-dual active set method (Hintermüller, 2002).

A group is *free*, and then a stiff damper, or *held* on a bound. With that known, one solve gives the velocities. A
free group that comes out past its bound is then held, and a held one that moves the wrong way is freed.
"""

from __future__ import annotations

from math import inf

from ...runtime.decorators import inline, routine
from ...runtime.intrinsics import part
from ...runtime.maths import reciprocal, sqrt
from ...runtime.records import Span
from ...state import State, System, SystemRow
from .cholesky import add_six, clear, dot_six, factor, rows_of, sixth, substitute

TOLERANCE = 0.01  # of a bound
SLIDING_TOLERANCE = 0.03  # the same, while the bound follows a load
STILL = 2e-4  # sizes a second; a slower motion is none, as is an impulse that gives the lightest body less
MAX_GRIP = 1.2  # of a joint's friction; what is over by less slips in the substeps that follow
MIN_WEIGHT = 0.1  # of a sliding group's own mass; less is left out of the Hessian, which then need not change
MAX_WEIGHT = 0.5  # of its stiffness


@inline
def _group(rows: Span[SystemRow], first: int) -> Span[SystemRow]:
    return part(rows, first, rows[first].count)


@inline
def size_of(group: Span[SystemRow]) -> float:
    """Of its impulse. That of a single row has its sign."""
    squares = 0.0
    for i in range(len(group)):
        squares += group[i].impulse ** 2
    return group[0].impulse if len(group) == 1 else sqrt(squares)


@inline
def _outward_trial(group: Span[SystemRow]) -> float:
    """Its trial impulse along its impulse."""
    if len(group) == 1:
        return group[0].trial
    along = 0.0
    for i in range(len(group)):
        along += group[i].trial * group[i].impulse
    return along * reciprocal(size_of(group))


@inline
def _set_weight(system: System, head: SystemRow, weight: float) -> None:
    if weight != head.weight or 0.0 < weight < head.stiffness:
        head.weight, system.is_factored = weight, False


@routine
def free(system: System, group: Span[SystemRow]) -> None:
    _set_weight(system, group[0], group[0].stiffness)
    for i in range(len(group)):
        group[i].change, group[i].direction = group[i].trial - group[i].impulse, 0.0


@inline
def _is_nearer_high(head: SystemRow) -> bool:
    return head.count > 1 or head.impulse > 0.5 * (head.low + head.high)


@routine
def _hold(system: System, group: Span[SystemRow]) -> float:
    """On its nearer bound. On a ball it may still turn, as sliding friction does. Returns the change's square."""
    head = group[0]
    if len(group) == 1:
        _set_weight(system, head, 0.0)
        head.change, head.direction = (head.high if _is_nearer_high(head) else head.low) - head.impulse, 0.0
        return head.change**2
    scale, along, squares = reciprocal(size_of(group)), _outward_trial(group), 0.0
    share = head.high * reciprocal(max(along, head.high / MAX_WEIGHT))
    weight = share * head.stiffness
    _set_weight(system, head, weight if weight * head.inverse_mass > MIN_WEIGHT else 0.0)
    for i in range(len(group)):
        row = group[i]
        row.direction = row.impulse * scale
        row.change = head.high * row.direction + share * (row.trial - along * row.direction) - row.impulse
        squares += row.change**2
    return squares


@inline
def _is_pulled_in(group: Span[SystemRow], slack: float) -> bool:
    """Whether a held group's speed asks for an impulse short of its bound. One with none yet starts free."""
    head, trial = group[0], _outward_trial(group)
    if head.low == -head.high and size_of(group) == 0.0:
        return True
    return trial < head.high - slack if _is_nearer_high(head) else trial > head.low + slack


@inline
def _trial_size(group: Span[SystemRow]) -> float:
    squares = 0.0
    for i in range(len(group)):
        squares += group[i].trial ** 2
    return sqrt(squares)


@inline
def _begins_to_slide(group: Span[SystemRow]) -> bool:
    """Whether a group with no impulse yet is too weak to stop even its own two bodies."""
    head = group[0]
    return size_of(group) == 0.0 and 0.0 < head.high * head.inverse_mass * head.stiffness < _trial_size(group)


@inline
def _slide(system: System, group: Span[SystemRow]) -> None:
    _set_weight(system, group[0], 0.0)
    for i in range(len(group)):
        group[i].change = group[i].trial * (group[0].high / _trial_size(group))


@inline
def _let_slip(system: System, group: Span[SystemRow]) -> None:
    """A joint's friction that grips too hard is softened. That only goes one way, so it cannot cycle."""
    share = (group[0].friction / size_of(group)) ** 2
    group[0].stiffness *= share
    for i in range(len(group)):
        group[i].trial *= share
    free(system, group)


@inline
def _speed(state: State, row: SystemRow, is_step: bool) -> float:
    """J u, or J step."""
    speed = 0.0
    for side in range(row.end_count):
        node = state.system_nodes[row.ends[side]]
        speed += dot_six(sixth(row.jacobian, side), node.step if is_step else node.u)
    return speed


@inline
def _stop_pulling(state: State, row: SystemRow) -> float:
    """A contact that is left free must not pull its gap shut, so it loses its bias. Returns the change's size."""
    row.trial = -row.stiffness * (row.base_speed + _speed(state, row, False))
    row.change = row.trial - row.impulse
    return abs(row.change)


@inline
def guess_bounds(state: State, system: System) -> None:
    """Start from u = 0, with the groups held whose warm starts lie on their bounds."""
    rows, first = rows_of(state, system), 0
    while first < len(rows):
        group, head = _group(rows, first), rows[first]
        if (1.0 - TOLERANCE) * head.low < size_of(group) < (1.0 - TOLERANCE) * head.high:
            free(system, group)
        else:
            _hold(system, group)
        for i in range(len(group)):
            group[i].change, group[i].impulse = group[i].change + group[i].impulse, 0.0
        first += len(group)


@inline
def clear_changes(state: State, system: System) -> None:
    rows = rows_of(state, system)
    for i in range(len(rows)):
        rows[i].change = 0.0


@routine
def revise_bounds(state: State, system: System, is_symmetric: bool, may_hold: bool) -> bool:
    """Of the groups with bounds on both sides, such as friction, or else of the rest. Returns whether any changed.

    The method can cycle. It ends if groups are only freed, which can take energy but gives none.
    """
    rows, first, is_needed = rows_of(state, system), 0, False
    while first < len(rows):
        group, head = _group(rows, first), rows[first]
        first += len(group)
        if is_symmetric and may_hold and 0.0 < MAX_GRIP * head.friction < abs(size_of(group)):
            _let_slip(system, group)
            is_needed = True
        if (head.low == -head.high) != is_symmetric or min(-head.low, head.high) == inf:
            continue
        slack = STILL * system.size * sqrt(head.stiffness * system.mass)
        least = slack * system.lightest / system.mass
        if head.weight == head.stiffness:
            if (1.0 + TOLERANCE) * head.low - least <= size_of(group) <= (1.0 + TOLERANCE) * head.high + least:
                continue
            if may_hold:
                is_needed |= _hold(system, group) > 0.0
            elif not is_symmetric:
                is_needed |= _stop_pulling(state, head) > TOLERANCE * abs(head.impulse)
        elif is_symmetric and may_hold and system.has_joints and _begins_to_slide(group):
            is_needed = True
            _slide(system, group)
        elif head.low < head.high and _is_pulled_in(group, slack):
            free(system, group)
            is_needed = True
        elif may_hold:
            is_needed |= sqrt(_hold(system, group)) > SLIDING_TOLERANCE * abs(size_of(group)) + least
    return is_needed


@inline
def take_step(state: State, system: System) -> None:
    """H step = Σ Jᵀ change. Each change then loses what the step takes off it, so that u = Σ Jᵀ λ throughout."""
    rows, nodes, first = rows_of(state, system), state.system_nodes, 0
    for index in range(system.first_node, system.first_node + system.node_count):
        clear(nodes[index].step)
    for i in range(len(rows)):
        for side in range(rows[i].end_count * (rows[i].change != 0.0)):
            add_six(nodes[rows[i].ends[side]].step, sixth(rows[i].jacobian, side), rows[i].change)
    if not system.is_factored:
        factor(state, system)
    substitute(state, system)
    for index in range(system.first_node, system.first_node + system.node_count):
        add_six(nodes[index].u, nodes[index].step, 1.0)
    while first < len(rows):
        group, head, along = _group(rows, first), rows[first], 0.0
        for i in range(len(group)):
            group[i].speed = _speed(state, group[i], True)
            along += group[i].speed * group[i].direction
        for i in range(len(group)):
            row = group[i]
            row.impulse += row.change - head.weight * (row.speed - along * row.direction)
            row.trial -= head.stiffness * row.speed
        first += len(group)
