"""Newton's method on a system's velocities.

Each row is a stiff damper whose impulse is bounded, so u = Σ Jᵀ λ(u) is the minimum of a convex function (Todorov,
2014). With the bounds that hold known, one step reaches it; otherwise a line search keeps each step downhill.
"""

from __future__ import annotations

from ...runtime.jit import inline, routine
from ...runtime.maths import clamp, sqrt
from ...runtime.records import Span
from ...state import NONE, State, System, SystemRow
from .cholesky import add_six, clear, dot_six, factor, rows_of, sixth, substitute

TOLERANCE = 0.01  # of each impulse
STILL = 1e-4  # sizes a second; an impulse that gives the lightest body less is none
ON_BOUND = 0.98  # of a bound: a warm start beyond it is taken to lie on it
MIN_WEIGHT = 0.1  # of a sliding group's own mass; less is left out of the Hessian, which then need not change
MAX_SEARCHES = 40
SEARCH_TOLERANCE = 0.01  # of the first slope


@inline
def _trial(group: SystemRow, row: SystemRow, time: float) -> float:
    return row.trial - time * group.stiffness * row.speed


@inline
def _shrinkage(rows: Span[SystemRow], first: int, time: float) -> float:
    """The factor that brings a group's trial impulses onto its ball, at a share of the step."""
    group, squares = rows[first], 0.0
    for i in range(first, first + group.count):
        squares += _trial(group, rows[i], time) ** 2
    return group.high / sqrt(squares) if squares > group.high * group.high else 1.0


@inline
def _bounded(group: SystemRow, trial: float, shrinkage: float) -> float:
    return clamp(trial, group.low, group.high) if group.count == 1 else trial * shrinkage


@inline
def _set_weight(system: System, group: SystemRow, weight: float) -> None:
    if weight != group.weight or 0.0 < weight < group.stiffness:
        group.weight, system.is_factored = weight, False


@inline
def guess_bounds(state: State, system: System) -> None:
    """Start from u = 0, and take the groups whose warm starts lie on their bounds to stay there."""
    rows, first = rows_of(state, system), 0
    while first < len(rows):
        group, squares = rows[first], 0.0
        for i in range(first, first + group.count):
            squares += rows[i].impulse ** 2
        size = group.impulse if group.count == 1 else sqrt(squares)
        is_free = ON_BOUND * group.low < size < ON_BOUND * group.high
        _set_weight(system, group, group.stiffness if is_free else 0.0)
        for i in range(first, first + group.count):
            row = rows[i]
            row.change = (
                row.trial if is_free else _bounded(group, row.impulse, group.high / max(size, group.high, 1e-300))
            )
            row.impulse = row.direction = 0.0
        first += group.count


@inline
def _weigh_groups(state: State, system: System) -> None:
    """∂λ/∂trial: all within the bounds, none beyond an interval, and on a ball a share across its direction."""
    rows, first = rows_of(state, system), 0
    while first < len(rows):
        group = rows[first]
        shrinkage = (
            _shrinkage(rows, first, 0.0) if group.count > 1 else 1.0 if group.low < group.trial < group.high else 0.0
        )
        weight = group.stiffness * shrinkage * (group.high > group.low)
        is_sliding = 0.0 < weight < group.stiffness
        _set_weight(system, group, 0.0 if is_sliding and weight * group.inverse_mass < MIN_WEIGHT else weight)
        for i in range(first, first + group.count):
            rows[i].direction = rows[i].trial * shrinkage / group.high if is_sliding else 0.0
        first += group.count


@inline
def is_converged(state: State, system: System) -> bool:
    """Whether each impulse is what its speed asks for. If not, the next step is set up."""
    rows, first, is_done = rows_of(state, system), 0, True
    least = (system.lightest * STILL * system.size) ** 2 / system.mass
    while first < len(rows):
        group, errors, squares = rows[first], 0.0, 0.0
        shrinkage = _shrinkage(rows, first, 0.0) if group.count > 1 else 1.0
        for i in range(first, first + group.count):
            row = rows[i]
            row.change = _bounded(group, row.trial, shrinkage) - row.impulse
            errors, squares = errors + row.change**2, squares + row.impulse**2
        is_done = is_done and not errors > TOLERANCE**2 * squares + least * group.stiffness
        first += group.count
    if not is_done:
        _weigh_groups(state, system)
    return is_done


@inline
def _find_step(state: State, system: System) -> None:
    """H step = Σ Jᵀ change. Each change then loses what the step takes off it, so that step = Σ Jᵀ change."""
    rows, nodes, first = rows_of(state, system), state.system_nodes, 0
    for index in range(system.first_node, system.first_node + system.node_count):
        clear(nodes[index].step)
    for i in range(len(rows)):
        for side in range(2 * (rows[i].change != 0.0)):
            if rows[i].ends[side] != NONE:
                add_six(nodes[rows[i].ends[side]].step, sixth(rows[i].jacobian, side), rows[i].change)
    if not system.is_factored:
        factor(state, system)
    substitute(state, system)
    while first < len(rows):
        group, along = rows[first], 0.0
        for i in range(first, first + group.count):
            row, speed = rows[i], 0.0
            for side in range(2):
                speed += (
                    0.0 if row.ends[side] == NONE else dot_six(sixth(row.jacobian, side), nodes[row.ends[side]].step)
                )
            row.speed, along = speed, along + speed * row.direction
        for i in range(first, first + group.count):
            rows[i].change -= group.weight * (rows[i].speed - along * rows[i].direction)
        first += group.count


@routine
def _slope(rows: Span[SystemRow], curvature: float, time: float) -> float:
    """Of the function along the step. It rises with `time`."""
    slope, first = curvature * time, 0
    while first < len(rows):
        group = rows[first]
        shrinkage = _shrinkage(rows, first, time) if group.count > 1 else 1.0
        for i in range(first, first + group.count):
            slope += (rows[i].impulse - _bounded(group, _trial(group, rows[i], time), shrinkage)) * rows[i].speed
        first += group.count
    return slope


@inline
def _search_line(state: State, system: System) -> float:
    """The share of the step at which the slope is zero, by the Illinois method and bisection in turn."""
    rows, curvature = rows_of(state, system), 0.0
    for index in range(system.first_node, system.first_node + system.node_count):
        curvature += dot_six(state.system_nodes[index].step, state.system_nodes[index].step)
    early, late, below, above = 0.0, 1.0, _slope(rows, curvature, 0.0), _slope(rows, curvature, 1.0)
    enough = -SEARCH_TOLERANCE * below
    for search in range(MAX_SEARCHES if above > enough > 0.0 else 0):
        time = early + (late - early) * (0.5 if search % 3 == 2 else below / (below - above))
        slope = _slope(rows, curvature, time)
        if abs(slope) <= enough:
            return time
        if slope < 0.0:
            early, below, above = time, slope, 0.5 * above
        else:
            late, above, below = time, slope, 0.5 * below
    return late


@inline
def take_step(state: State, system: System, is_guess: bool) -> None:
    """The step from a guess is taken whole."""
    _find_step(state, system)
    rows, first, time = rows_of(state, system), 0, 1.0 if is_guess else _search_line(state, system)
    for index in range(system.first_node, system.first_node + system.node_count):
        add_six(state.system_nodes[index].u, state.system_nodes[index].step, time)
    while first < len(rows):
        group = rows[first]
        for i in range(first, first + group.count):
            rows[i].trial, rows[i].impulse = _trial(group, rows[i], time), rows[i].impulse + time * rows[i].change
        first += group.count
