"""Particles' paths over an interval, and the BVHs over the vertices, edges and faces that they sweep."""

from __future__ import annotations

from ...bvh.tree import refit_parent
from ...runtime.decorators import inline, kernel, routine
from ...runtime.intrinsics import address_of, bits, gather, part, scatter
from ...runtime.maths import greatest_lane, highest, length_squared, lowest, splat, where
from ...runtime.records import WIDTH, Span
from ...runtime.vectors import ONES, Vec
from ...state import FACE_TREE, FAR, BvhNode, ParticleSweep, PrimitiveTree, Soft, SolverParticle, State
from ..rows import owner_of, run_for
from .groups import group_of


@inline
def nodes_in(state: State, tree: PrimitiveTree) -> Span[BvhNode]:
    return part(state.soft.primitive_nodes, tree.first_node, tree.node_count)


@inline
def _position(state: State, soft: Soft, block: int, particle: SolverParticle, time: float) -> Vec:
    """From its group's origin, after some more time."""
    start = state.soft.particle_blocks[block].start + (soft.origin - group_of(state, soft).origin)
    return start + (particle.displacement + particle.velocity * time)


@inline
def _path_so_far(state: State, soft: Soft, block: int, sweep: ParticleSweep) -> Vec:
    """To the end of this substep."""
    group, particle = group_of(state, soft), gather(state.soft.solver_particles, WIDTH * block)
    carried = group.velocity * (state.substep * (state.soft.substep + 1 - group.began))
    return _position(state, soft, block, particle, state.substep) - carried - sweep.start


@kernel
def predict_paths(state: State, begin: int, end: int, worker: int) -> None:
    """Start the sweeps where the interval finds the particles, and take them on at their velocities."""
    world, soft = state.soft, owner_of(state, WIDTH * begin)
    group = group_of(state, soft)
    for block in range(begin, end):
        particle, sweep = gather(world.solver_particles, WIDTH * block), gather(world.sweeps, WIDTH * block)
        sweep.start = _position(state, soft, block, particle, state.substep if group.began else 0.0)
        sweep.path, sweep.moved_in = (particle.velocity - group.velocity) * (state.substep * group.length), splat(0.0)
        scatter(world.sweeps, WIDTH * block, sweep, 0)


@kernel
def measure_deviations(state: State, begin: int, end: int, worker: int) -> None:
    """How far the particles are from where they were predicted to be."""
    world, soft = state.soft, owner_of(state, WIDTH * begin)
    group = group_of(state, soft)
    fraction = (world.substep + 1 - group.began) / group.length
    for block in range(begin, end):
        sweep = gather(world.sweeps, WIDTH * block)
        deviation = _path_so_far(state, soft, block, sweep) - sweep.path * fraction
        world.deviations[block] = greatest_lane(length_squared(deviation))


@kernel
def record_paths(state: State, begin: int, end: int, worker: int) -> None:
    """End the sweeps where this substep takes the particles."""
    soft = owner_of(state, WIDTH * begin)
    for block in range(begin, end):
        sweep = gather(state.soft.sweeps, WIDTH * block)
        sweep.path = _path_so_far(state, soft, block, sweep)
        scatter(state.soft.sweeps, WIDTH * block, sweep, 0)


@inline
def has_moved(state: State, a: ParticleSweep, b: ParticleSweep, c: ParticleSweep) -> bool:
    """In the round that is being checked."""
    earlier = state.soft.search.round - 0.5
    return (a.moved_in > earlier) | (b.moved_in > earlier) | (c.moved_in > earlier)


@kernel
def refit_primitives(state: State, begin: int, end: int, worker: int) -> None:
    """The swept AABBs of blocks of `SelfSearch.soft`, whose three kinds follow one another."""
    world, soft = state.soft, state.soft.bodies[state.soft.search.soft]
    for kind in range(FACE_TREE + 1):
        tree = soft.trees[kind]
        last = tree.first_block + tree.block_count
        for block in range(max(begin, tree.first_block), min(end, last)):
            corners, node = (
                world.primitives[block],
                world.primitive_nodes[tree.first_node + tree.node_count - last + block],
            )
            a, b, c = gather(world.sweeps, corners.a), gather(world.sweeps, corners.b), gather(world.sweeps, corners.c)
            low, high = lowest(a.start, lowest(b.start, c.start)), highest(a.start, highest(b.start, c.start))
            end_a, end_b, end_c = a.start + a.path, b.start + b.path, c.start + c.path
            low, high = (
                lowest(lowest(low, end_a), lowest(end_b, end_c)),
                highest(highest(high, end_a), highest(end_b, end_c)),
            )
            node.bounds.low, node.bounds.high = (
                where(corners.welds.a > 0.0, low, ONES * FAR),
                where(corners.welds.a > 0.0, high, ONES * -FAR),
            )
            node.dirty = bits(has_moved(state, a, b, c))


@inline
def refit_parents(state: State, soft: Soft) -> None:
    """A node's `dirty` has a bit for each child that holds a primitive that has moved."""
    for kind in range(FACE_TREE + 1):
        nodes = nodes_in(state, soft.trees[kind])
        for place in range(len(nodes) - soft.trees[kind].block_count):
            nodes[place].dirty = 0
        for place in range(len(nodes) - 1, 0, -1):
            node = nodes[place]
            refit_parent(nodes, node)
            nodes[node.parent // WIDTH].dirty |= (node.dirty != 0) << node.parent % WIDTH


@routine
def refit_trees(state: State, index: int) -> None:
    soft, state.soft.search.soft = state.soft.bodies[index], index
    first, faces = soft.trees[0].first_block, soft.trees[FACE_TREE]
    run_for(state, soft, address_of(refit_primitives), first, faces.first_block + faces.block_count)
    refit_parents(state, soft)
