"""Finding where soft bodies are crossed: edges that pass through faces. It changes no result."""

from __future__ import annotations

from math import inf

from ...bvh.tree import next_overlap, rounded_out, start_traversal
from ...geometry.scratch import scratch_of
from ...runtime.decorators import inline, kernel
from ...runtime.maths import highest, lowest
from ...runtime.records import WIDTH
from ...runtime.vectors import ZERO
from ...state import EDGE_TREE, FACE_TREE, NONE, Particle, State
from ..collision.distances import crossing_fraction
from ..rows import end_of
from .groups import thickness_between
from .pairs import TOUCHING
from .primitives import nodes_in, refit_parents, refit_primitives


@kernel
def fit_standing_trees(state: State, index: int) -> None:
    """Fit a body's BVHs to where it stands, from its first particle."""
    world, soft = state.soft, state.soft.bodies[index]
    origin, faces = world.particles[WIDTH * soft.blocks.first].position, soft.trees[FACE_TREE]
    for i in range(WIDTH * soft.blocks.first, WIDTH * end_of(soft.blocks)):
        world.sweeps[i].start, world.sweeps[i].path = world.particles[i].position - origin, ZERO
    world.search.soft = index
    refit_primitives(state, soft.trees[0].first_block, faces.first_block + faces.block_count, 0)
    refit_parents(state, soft)


@inline
def _is_corner(own: Particle, a: Particle, b: Particle, c: Particle) -> bool:
    return own.weld == a.weld or own.weld == b.weld or own.weld == c.weld


@kernel
def count_crossings(state: State, one: int, other: int) -> int:
    """The edges of one body that pass through faces of another, or of itself. `SelfSearch.point` is on the last."""
    world, stack, count = state.soft, scratch_of(state, 0).stack, 0
    edges, faces, particles = world.bodies[one].trees[EDGE_TREE], world.bodies[other].trees[FACE_TREE], world.particles
    origin, tolerance = (
        particles[WIDTH * world.bodies[other].blocks.first].position,
        TOUCHING * thickness_between(state, one, other),
    )
    for edge in range(WIDTH * edges.block_count):
        ends = world.primitives[edges.first_block + edge // WIDTH]
        p, q = particles[ends.a[edge % WIDTH]], particles[ends.b[edge % WIDTH]]
        low, high = rounded_out(lowest(p.position, q.position) - origin, highest(p.position, q.position) - origin)
        top = start_traversal(stack, p.weld)
        while True:
            face, top = next_overlap(nodes_in(state, faces), low, high, stack, top)
            if face == NONE:
                break
            corners, lane = world.primitives[faces.first_block + face // WIDTH], face % WIDTH
            a, b, c = particles[corners.a[lane]], particles[corners.b[lane]], particles[corners.c[lane]]
            fraction = crossing_fraction(p.position, q.position, a.position, b.position, c.position, tolerance)
            if fraction < inf and not (_is_corner(p, a, b, c) or _is_corner(q, a, b, c)):
                world.search.point, count = p.position + (q.position - p.position) * fraction, count + 1
    return count
