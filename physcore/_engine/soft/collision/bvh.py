"""A tree of boxes around each soft body's faces. Its shape is fixed, and it is refitted from the samples."""

from __future__ import annotations

from ...bvh.tree import tell_parent
from ...runtime.jit import inline, kernel
from ...runtime.lanes import gather
from ...runtime.maths import highest, lowest
from ...state import Soft, State
from ..rows import end_of, nodes_of, owner_of, run_for


@kernel
def fit_leaves(state: State, begin: int, end: int, worker: int) -> None:
    world = state.soft
    soft = owner_of(state, world.faces[begin].a[0])
    for block in range(begin, end):
        faces, bounds = world.faces[block], world.nodes[end_of(soft.nodes) - end_of(soft.faces) + block].bounds
        a, b = gather(world.samples, faces.a).place, gather(world.samples, faces.b).place
        c = gather(world.samples, faces.c).place
        bounds.low, bounds.high = lowest(a, lowest(b, c)), highest(a, highest(b, c))


@inline
def refit(state: State, soft: Soft) -> None:
    run_for(state, soft, state.stages.fit_leaves, soft.faces.first, end_of(soft.faces))
    nodes = nodes_of(state, soft)
    for index in range(len(nodes) - 1, 0, -1):
        tell_parent(nodes, nodes[index])
