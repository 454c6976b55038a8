"""Following weight down through an island, so that a stack has its substeps before it has moved at all.

Three things are passed from each body to those it rests on: the heaviest single body above, the mass above,
and that mass's height. The last two go through flat, level contacts only, and not through a
body that is wedged in by others. So a loose pile has no stacks in it.
"""

from __future__ import annotations

from ..constants import base_stiffness, ratio_demand
from ..graph.islands import Islands, is_among
from ..runtime.jit import inline
from ..runtime.maths import clamp
from ..state import DYNAMIC, NONE, BodyNode, StackLoad, State

STEEP = 0.3  # cosine between a normal and the vertical, below which a contact bears no weight
BUCKLING = 0.3  # of the load that would topple a stack on its springs
FEW_BODIES = 50.0  # a smaller island is cheap, so it gets a wider margin against toppling
STACK_SAG = 20.0  # tolerances, at the top of a stack


@inline
def clear_load(load: StackLoad, member: BodyNode) -> None:
    load.first_support, load.next, load.above, load.braces, load.landings = NONE, NONE, 0, 0, 0
    load.heaviest = load.carried = member.mass
    load.moment = load.spring = load.rocking = load.buckling = load.sag = load.blow = load.demand = 0.0


@inline
def add_support(state: State, a: int, b: int, manifold: int, is_mixed: bool) -> None:
    bearing = state.contact_loads[manifold]
    if abs(bearing.level) < STEEP or not (is_mixed or bearing.breadth > 0.0):
        return
    upper, lower = (b, a) if bearing.level > 0.0 else (a, b)
    top, bottom, load = state.body_nodes[upper], state.body_nodes[lower], state.stack_loads[upper]
    if top.role != DYNAMIC:
        return
    # Stiffnesses over omega^2: about the reduced mass, and that times the square of the contact's breadth.
    spring = top.mass * bottom.mass / (top.mass + bottom.mass) if bottom.role == DYNAMIC else 4.0 * top.mass
    spring = spring if bearing.breadth > 0.0 and not top.is_tipping else 0.0
    load.spring, load.rocking = load.spring + spring, load.rocking + spring * bearing.breadth * bearing.breadth
    if bottom.role == DYNAMIC:
        support = state.supports[manifold]
        support.body, support.next, support.spring, support.rise = lower, load.first_support, spring, bearing.rise
        load.first_support = manifold
        state.stack_loads[lower].above += 1


@inline
def _pass_down(state: State, index: int, last: int) -> int:
    """Dunkerley's sum: a stack topples when its contacts' shares of weight x height / stiffness add up to one."""
    member, load = state.body_nodes[index], state.stack_loads[index]
    if load.spring > 0.0:
        weight = member.acceleration_magnitude / base_stiffness(state)
        load.buckling += weight * (load.moment + 0.5 * member.size * load.carried) / load.rocking
        load.sag += weight * load.carried / (load.spring * member.size)
    tolerance, care = state.tuning.sag, clamp(FEW_BODIES / state.island_stats[member.island].bodies, 1.0, 3.0) ** 2
    slender = max(
        load.buckling * care / BUCKLING * (state.tuning.normal_sag / tolerance), load.sag / (STACK_SAG * tolerance)
    )
    load.demand = max(slender, ratio_demand(member, load.heaviest))
    is_buried = load.braces > 0 and slender <= 1.0  # a tower that already needs effort keeps it down to its foot
    edge = load.first_support
    while edge != NONE:
        support = state.supports[edge]
        below = state.stack_loads[support.body]
        below.heaviest, below.above, edge = max(below.heaviest, load.heaviest), below.above - 1, support.next
        if support.spring > 0.0 and not is_buried:
            share = support.spring / load.spring
            below.carried += share * load.carried
            below.moment += share * (load.moment + load.carried * support.rise)
            below.buckling, below.sag = max(below.buckling, load.buckling), max(below.sag, load.sag)
        if below.above == 0:
            state.stack_loads[last].next, last = support.body, support.body
    return last


@inline
def carry_loads(state: State, begin: int, islands: Islands) -> None:
    """From the top down. Bodies that rest on each other in a ring are left to the measured demands."""
    index = last = NONE  # the ends of a queue
    for i in range(begin, state.awake_count):
        body = state.awake[i]
        load = state.stack_loads[body]
        if is_among(state.awake_islands[i], islands) and load.above == 0 and load.first_support != NONE:
            if last == NONE:
                index = body
            else:
                state.stack_loads[last].next = body
            last = body
    while index != NONE:
        last = _pass_down(state, index, last)
        index = state.stack_loads[index].next
