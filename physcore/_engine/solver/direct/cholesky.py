"""A system's Hessian, H = I + Σ Jᵀ W J, and its sparse Cholesky factor, in blocks of 6 × 6.

H is positive definite whatever the constraints are, so redundant and contradictory ones need no care.
"""

from __future__ import annotations

from ...graph.elimination import find_coupling
from ...runtime.decorators import inline, routine
from ...runtime.intrinsics import part
from ...runtime.maths import sqrt
from ...runtime.records import Span
from ...state import FREEDOMS, Coupling, State, System, SystemNode, SystemRow


@inline
def rows_of(state: State, system: System) -> Span[SystemRow]:
    return part(state.system_rows, system.first_row, system.row_count)


@inline
def clear(numbers: Span[float]) -> None:
    for i in range(len(numbers)):
        numbers[i] = 0.0


@inline
def sixth(numbers: Span[float], i: int) -> Span[float]:
    """A row of a block, or one end's part of a Jacobian."""
    return part(numbers, FREEDOMS * i, FREEDOMS)


@inline
def dot_six(a: Span[float], b: Span[float]) -> float:
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]) + (a[4] * b[4] + a[5] * b[5])


@inline
def add_six(total: Span[float], a: Span[float], k: float) -> None:
    total[0], total[1], total[2], total[3], total[4], total[5] = (
        total[0] + a[0] * k,
        total[1] + a[1] * k,
        total[2] + a[2] * k,
        total[3] + a[3] * k,
        total[4] + a[4] * k,
        total[5] + a[5] * k,
    )


@inline
def _add_outer(block: Span[float], left: Span[float], right: Span[float], weight: float) -> None:
    for i in range(FREEDOMS):
        add_six(sixth(block, i), right, left[i] * weight)


@inline
def _add_rows(state: State, one: SystemRow, other: SystemRow, weight: float) -> None:
    """Of one group, so they have the same ends."""
    for i in range(one.end_count):
        for k in range(one.end_count):
            later, earlier = one.ends[i], one.ends[k]
            if later >= earlier:
                block = state.system_nodes[later].diagonal
                if later > earlier:
                    block = state.couplings[find_coupling(state, later, earlier)].block
                _add_outer(block, sixth(one.jacobian, i), sixth(other.jacobian, k), weight)


@inline
def _assemble(state: State, system: System) -> None:
    """A group's W is its weight × (I - d dᵀ), for its direction d."""
    for index in range(system.first_node, system.first_node + system.node_count):
        node = state.system_nodes[index]
        clear(node.diagonal)
        for i in range(FREEDOMS):
            node.diagonal[FREEDOMS * i + i] = 1.0
        for k in range(node.first_coupling, node.first_coupling + node.coupling_count):
            clear(state.couplings[k].block)
    rows, first = rows_of(state, system), 0
    while first < len(rows):
        group = rows[first]
        for i in range(first, first + group.count * (group.weight > 0.0)):
            for k in range(first, first + group.count):
                share = (1.0 if i == k else 0.0) - rows[i].direction * rows[k].direction
                if share != 0.0:
                    _add_rows(state, rows[i], rows[k], group.weight * share)
        first += group.count


@inline
def _forward(factor: Span[float], x: Span[float], count: int) -> None:
    """x ← L⁻¹ x, for its first `count` entries."""
    for i in range(count):
        rest = x[i]
        for k in range(i):
            rest -= factor[FREEDOMS * i + k] * x[k]
        x[i] = rest * factor[FREEDOMS * i + i]


@inline
def _factor_diagonal(block: Span[float]) -> None:
    """No pivot is under 1, but for rounding."""
    for i in range(FREEDOMS):
        row = sixth(block, i)
        _forward(block, row, i)
        pivot = row[i]
        for k in range(i):
            pivot -= row[k] * row[k]
        row[i] = 1.0 / sqrt(max(pivot, 1.0))


@inline
def _couplings(state: State, node: SystemNode) -> Span[Coupling]:
    return part(state.couplings, node.first_coupling, node.coupling_count)


@inline
def _subtract_product(block: Span[float], left: Span[float], right: Span[float], is_symmetric: bool) -> None:
    """block -= left rightᵀ"""
    for i in range(FREEDOMS):
        for k in range(i + 1 if is_symmetric else FREEDOMS):
            block[FREEDOMS * i + k] -= dot_six(sixth(left, i), sixth(right, k))


@routine
def factor(state: State, system: System) -> None:
    """With the weights that its rows now have."""
    _assemble(state, system)
    for index in range(system.first_node, system.first_node + system.node_count):
        node = state.system_nodes[index]
        column = _couplings(state, node)
        _factor_diagonal(node.diagonal)
        for i in range(len(column)):
            one = column[i]
            for k in range(FREEDOMS):
                _forward(node.diagonal, sixth(one.block, k), FREEDOMS)
            _subtract_product(state.system_nodes[one.node].diagonal, one.block, one.block, True)
            for k in range(i):
                later, earlier = (one, column[k]) if one.node > column[k].node else (column[k], one)
                block = state.couplings[find_coupling(state, later.node, earlier.node)].block
                _subtract_product(block, later.block, earlier.block, False)
    system.is_factored = True


@inline
def substitute(state: State, system: System) -> None:
    """step ← H⁻¹ step"""
    nodes = part(state.system_nodes, system.first_node, system.node_count)
    for index in range(len(nodes)):
        node = nodes[index]
        column = _couplings(state, node)
        _forward(node.diagonal, node.step, FREEDOMS)
        for k in range(len(column)):
            step, block = state.system_nodes[column[k].node].step, column[k].block
            for i in range(FREEDOMS):
                step[i] -= dot_six(sixth(block, i), node.step)
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        column, x = _couplings(state, node), node.step
        for k in range(len(column)):
            step, block = state.system_nodes[column[k].node].step, column[k].block
            for i in range(FREEDOMS):
                add_six(x, sixth(block, i), -step[i])
        for i in range(FREEDOMS - 1, -1, -1):
            rest = x[i]
            for k in range(i + 1, FREEDOMS):
                rest -= node.diagonal[FREEDOMS * k + i] * x[k]
            x[i] = rest * node.diagonal[FREEDOMS * i + i]
