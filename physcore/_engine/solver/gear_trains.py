"""How fast each geared body moves, beside the rest of its train: union-find, with a ratio on each edge."""

from __future__ import annotations

from ..graph.joints import solved_end
from ..runtime.decorators import inline, routine
from ..state import TURNING, State, Transmission

MAX_RATIO = 1e6


@routine
def _root(state: State, index: int) -> tuple[int, float]:
    """And the body's speed over the root's. A body that is new to the pass starts a train."""
    rows, speed = state.gearings, 1.0
    if rows[index].pass_number != state.pass_number:
        row = rows[index]
        row.pass_number, row.parent, row.speed, row.slowest, row.fastest = state.pass_number, index, 1.0, 1.0, 1.0
    while rows[index].parent != index:
        row, parent = rows[index], rows[rows[index].parent]
        row.speed, row.parent = row.speed * parent.speed, parent.parent
        speed, index = speed * row.speed, row.parent
    return index, speed


@inline
def add_gear(state: State, gear: Transmission) -> None:
    joint, one, other = state.joints[gear.joint], gear.sides[0], gear.sides[1]
    extent = state.island_stats[state.body_nodes[solved_end(state, joint)].island].extent
    ratio = abs(one.factor / other.factor) / (extent if one.motion == TURNING else 1.0)
    ratio *= extent if other.motion == TURNING else 1.0
    (a, speed_a), (b, speed_b) = _root(state, joint.bodies[0]), _root(state, joint.bodies[1])
    if a != b:
        kept, joined = state.gearings[a], state.gearings[b]
        joined.parent, joined.speed = a, min(max(speed_a * ratio / speed_b, 1.0 / MAX_RATIO), MAX_RATIO)
        kept.slowest = min(kept.slowest, joined.slowest * joined.speed)
        kept.fastest = max(kept.fastest, joined.fastest * joined.speed)


@inline
def is_geared(state: State, index: int) -> bool:
    return state.awake_transmission_count > 0 and state.gearings[index].pass_number == state.pass_number


@inline
def output_speed(state: State, index: int) -> float:
    """Over a geared body's own. The output is taken to be whichever end of its train differs more from it."""
    root, speed = _root(state, index)
    slowest, fastest = state.gearings[root].slowest / speed, state.gearings[root].fastest / speed
    return min(max(slowest if slowest * fastest <= 1.0 else fastest, 1.0 / MAX_RATIO), MAX_RATIO)
