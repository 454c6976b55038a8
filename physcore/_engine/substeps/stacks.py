"""Following weight down through an island, so that a stack has its substeps before it has moved at all.

Three things are passed from each body to those it rests on: the heaviest single body above, the mass above, and that
mass's height. The last two go through flat, level contacts only, and not through a body that is wedged in by others. So
a heap has no stacks in it. E and τ are as in `choose.py`.
"""

from __future__ import annotations

from math import inf

from ..constants import STATIC_STIFFNESS, base_stiffness, mass_ratio_error
from ..graph.islands import Islands, is_among
from ..runtime.decorators import inline
from ..state import DYNAMIC, NONE, BodyNode, StackLoad, State
from .levels import bounded

MIN_SUPPORT_COSINE = 0.3  # between a normal and the vertical; a steeper contact bears no weight
BUCKLING_MARGIN = 0.075  # the fraction of its critical load that a stack may carry, since a lean grows long before it
STACK_SAG = 12.0  # τ allowed at the top of a stack


@inline
def clear_load(load: StackLoad, node: BodyNode) -> None:
    load.first_support = load.next = NONE
    load.above = load.side_contacts = load.landings = load.holders = load.plumb_holders = 0
    load.heaviest = load.carried = node.mass
    load.moment = load.stiffness = load.tilt_stiffness = load.buckling = load.sag = 0.0
    load.error_ratio = load.impact_error_ratio = load.whip = 0.0
    load.side_faces, load.thrust_faces, load.thrust_sag, load.is_rocking = 0, 0, inf, False


@inline
def add_support(state: State, a: int, b: int, manifold: int, is_mixed: bool) -> None:
    """Note that one body rests on the other, on a spring k = reduced mass × ω² that resists tilt by k breadth²."""
    contact = state.contact_loads[manifold]
    if not (is_mixed or contact.breadth > 0.0) or abs(contact.level) < MIN_SUPPORT_COSINE:
        return
    upper, lower = (b, a) if contact.level > 0.0 else (a, b)
    top, bottom, load = state.body_nodes[upper], state.body_nodes[lower], state.stack_loads[upper]
    if top.role != DYNAMIC:
        return
    stiffness = (
        top.mass * bottom.mass / (top.mass + bottom.mass) if bottom.role == DYNAMIC else STATIC_STIFFNESS**2 * top.mass
    )
    stiffness = stiffness if contact.breadth > 0.0 and not top.is_tipping else 0.0
    load.stiffness += stiffness
    load.tilt_stiffness += stiffness * contact.breadth * contact.breadth
    if bottom.role == DYNAMIC:
        support = state.supports[manifold]
        support.body, support.next, support.stiffness, support.rise = lower, load.first_support, stiffness, contact.rise
        load.first_support = manifold
        state.stack_loads[lower].above += 1


@inline
def _pass_down(state: State, index: int, last: int) -> int:
    """Apply the stack rules to a body, hand its load to its supports by their stiffness, and queue those now ready.

    Buckling, by Dunkerley's sum over the contacts from the top: E = Σ (weight × height / tilt stiffness) / margin.
    Sag: E = Σ (weight / (k size)) / (STACK_SAG τ).
    Mass ratio: `mass_ratio_error` of the heaviest body above.
    """
    node, load = state.body_nodes[index], state.stack_loads[index]
    if load.stiffness > 0.0:
        own_sag = node.acceleration_magnitude / base_stiffness(state)
        load.buckling += own_sag * (load.moment + 0.5 * node.size * load.carried) / load.tilt_stiffness
        load.sag += own_sag * load.carried / (load.stiffness * node.size)
    tolerance = state.tuning.sag
    buckling = load.buckling / BUCKLING_MARGIN * (state.tuning.normal_sag / tolerance)
    stack_ratio = max(buckling, load.sag / (STACK_SAG * tolerance))
    load.error_ratio = max(stack_ratio, bounded(state, node, mass_ratio_error(node, load.heaviest)))
    is_wedged = load.side_contacts > 0 and stack_ratio <= 1.0  # a tall tower keeps its load down to its foot
    edge = load.first_support
    while edge != NONE:
        support = state.supports[edge]
        below = state.stack_loads[support.body]
        below.heaviest, below.above, edge = max(below.heaviest, load.heaviest), below.above - 1, support.next
        if support.stiffness > 0.0 and not is_wedged:
            share = support.stiffness / load.stiffness
            below.carried += share * load.carried
            below.moment += share * (load.moment + load.carried * support.rise)
            below.buckling, below.sag = max(below.buckling, load.buckling), max(below.sag, load.sag)
        if below.above == 0:
            state.stack_loads[last].next, last = support.body, support.body
    return last


@inline
def carry_loads(state: State, begin: int, islands: Islands) -> None:
    """From the top down, in topological order. Bodies that rest on each other in a cycle are left to other rules."""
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
