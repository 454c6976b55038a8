"""The order in which a system's bodies are eliminated, and the couplings that this fills in.

Bodies with the fewest neighbours go first, so a tree goes from its leaves and fills in nothing.
"""

from __future__ import annotations

from ..runtime.decorators import inline, routine
from ..state import MAX_FILL, NONE, State, System

MAX_DEGREE = 10  # eliminating a body costs the square of its neighbours


@inline
def _are_neighbours(state: State, a: int, b: int) -> bool:
    if state.system_plans[b].degree < state.system_plans[a].degree:
        a, b = b, a
    edge = state.system_plans[a].first_neighbour
    while edge != NONE and state.system_neighbours[edge].body != b:
        edge = state.system_neighbours[edge].next
    return edge != NONE


@routine
def _couple(state: State, system: System, a: int, b: int) -> bool:
    """Returns False if there would be too many couplings."""
    if _are_neighbours(state, a, b):
        return True
    if state.system_neighbour_count >= 2 * MAX_FILL * system.node_count:
        return False
    for side in range(2):
        plan, edge = state.system_plans[b if side else a], state.system_neighbours[state.system_neighbour_count]
        edge.body, edge.next = a if side else b, plan.first_neighbour
        plan.first_neighbour, plan.degree = state.system_neighbour_count, plan.degree + 1
        state.system_neighbour_count += 1
    return True


@inline
def _eliminate(state: State, system: System, body: int) -> bool:
    """Make it the next node. Its remaining neighbours become its couplings, and neighbours of each other."""
    node, plan = state.system_nodes[state.system_node_count], state.system_plans[body]
    node.body, node.first_coupling, plan.node = body, state.coupling_count, state.system_node_count
    state.system_node_count += 1
    edge = plan.first_neighbour
    while edge != NONE:
        other = state.system_neighbours[edge].body
        if state.system_plans[other].node == NONE:
            state.system_plans[other].degree -= 1
            for i in range(node.first_coupling, state.coupling_count):
                if not _couple(state, system, state.couplings[i].node, other):
                    return False
            state.couplings[state.coupling_count].node = other
            state.coupling_count += 1
        edge = state.system_neighbours[edge].next
    node.coupling_count = state.coupling_count - node.first_coupling
    return True


@inline
def _push(state: State, body: int, degree: int, top: int) -> int:
    """A body that is on the stack has a `next_ready`. That of the last is itself."""
    plan = state.system_plans[body]
    if plan.node != NONE or plan.next_ready != NONE or plan.degree > degree:
        return top
    plan.next_ready = body if top == NONE else top
    return body


@inline
def _eliminate_up_to(state: State, system: System, body: int, degree: int) -> bool:
    """That body, if it has no more neighbours than `degree`, and all that this brings down to as few."""
    top = _push(state, body, degree, NONE)
    while top != NONE:
        body, plan = top, state.system_plans[top]
        top, plan.next_ready = NONE if plan.next_ready == body else plan.next_ready, NONE
        if plan.degree <= degree:
            first = state.coupling_count
            if not _eliminate(state, system, body):
                return False
            for i in range(first, state.coupling_count):
                top = _push(state, state.couplings[i].node, degree, top)
    return True


@inline
def find_coupling(state: State, one: int, other: int) -> int:
    """Of two nodes that have one."""
    index = state.system_nodes[min(one, other)].first_coupling
    while state.couplings[index].node != max(one, other):
        index += 1
    return index


@inline
def order_system(state: State, system: System, first_body: int) -> bool:
    """Make its nodes and their couplings. Returns False if it is too densely connected to be worth factoring."""
    state.system_neighbour_count, first_coupling, index = 0, state.coupling_count, system.first_link
    while index != NONE:
        link = state.system_links[index]
        for i in range(1, link.end_count):
            for k in range(i):
                a, b = link.ends[k], link.ends[i]
                if min(a, b) != NONE and a != b and not _couple(state, system, a, b):
                    return False
        index = link.next
    for degree in range(1, MAX_DEGREE + 1):
        body = first_body
        while body != NONE:
            if not _eliminate_up_to(state, system, body, degree):
                return False
            body = state.system_plans[body].next_body
        if state.system_node_count == system.first_node + system.node_count:
            for i in range(first_coupling, state.coupling_count):
                state.couplings[i].node = state.system_plans[state.couplings[i].node].node
            return True
    return False
