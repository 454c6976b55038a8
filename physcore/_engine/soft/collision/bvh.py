"""A BVH over each soft body's faces. Its topology is fixed, and it is refitted from the samples."""

from __future__ import annotations

from ...bvh.tree import refit_parent
from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import gather
from ...runtime.maths import highest, lowest
from ...state import Soft, State
from ..rows import end_of, nodes_of, owner_of, run_for


@kernel
def refit_soft_leaves(state: State, begin: int, end: int, worker: int) -> None:
    """The AABB of each face, eight at a time, from the body's origin."""
    world = state.soft
    soft = owner_of(state, world.faces[begin].a[0])
    for block in range(begin, end):
        faces, bounds = world.faces[block], world.nodes[end_of(soft.nodes) - end_of(soft.faces) + block].bounds
        a, b = gather(world.samples, faces.a).position, gather(world.samples, faces.b).position
        c = gather(world.samples, faces.c).position
        bounds.low, bounds.high = lowest(a, lowest(b, c)), highest(a, highest(b, c))


@inline
def refit(state: State, soft: Soft) -> None:
    run_for(state, soft, state.stages.refit_soft_leaves, soft.faces.first, end_of(soft.faces))
    nodes = nodes_of(state, soft)
    for index in range(len(nodes) - 1, 0, -1):
        refit_parent(nodes, nodes[index])
